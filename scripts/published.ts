import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** The parts of a package.json that packing and its tests read. */
export interface Manifest {
  name: string;
  version: string;
  private?: boolean;
  exports?: Record<string, string | { default: string }>;
  publishConfig?: { exports?: Record<string, string> };
  dependencies?: Record<string, string>;
  optionalDependencies?: Record<string, string>;
  peerDependencies?: Record<string, string>;
}

export interface Package {
  folder: string;
  manifest: Manifest;
}

export const ROOT: string = fileURLToPath(new URL("..", import.meta.url));
export const TARBALLS: string = join(ROOT, "tarballs");

export function readManifest(folder: string): Manifest {
  return JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
}

/** The packages of the workspace that go to users. */
export const PUBLISHED: Package[] = ["packages", "apps"]
  .flatMap((group) => readdirSync(join(ROOT, group)).map((name) => join(ROOT, group, name)))
  .filter((folder) => existsSync(join(folder, "package.json")))
  .map((folder) => ({ folder, manifest: readManifest(folder) }))
  .filter(({ manifest }) => !manifest.private);

/** The manifests of a published package and of all those that it needs. */
export function withSiblings(name: string): Manifest[] {
  const manifest = PUBLISHED.find((found) => found.manifest.name === name)?.manifest;
  if (!manifest) return [];
  return [
    ...new Set([manifest, ...Object.keys(manifest.dependencies ?? {}).flatMap(withSiblings)]),
  ];
}
