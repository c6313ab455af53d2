// A user's project, outside the checkout, into which npm installs what users get.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { promisify } from "node:util";
import { train } from "../../packages/core/dist/index.js";
import { prose, random } from "../../packages/stream/test/prose.ts";
import { scratchFolder } from "../../packages/stream/test/scratch-folder.ts";
import { type Manifest, ROOT, TARBALLS, withSiblings } from "../../scripts/published.ts";

/** Enough text that it is counted on worker threads. */
const TEXTS = [prose(1, 3e6), prose(2, 3e6)];

/** What the checkout learns from `corpus/`, and every install must. */
export const TOKENIZER = (await train(TEXTS, { vocabSize: 1000 })).toJSON();

/** The user's own environment, without what `npm run` and vitest added to it. */
const ENVIRONMENT = {
  ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !isOurs(name))),
  PATH: process.env.PATH?.split(":")
    .filter((folder) => !folder.includes("node_modules"))
    .join(":"),
  npm_config_prefer_offline: "true",
  // No install may need a compiler, and zstd-napi would spend minutes in it.
  CC: "false",
  CXX: "false",
};

function isOurs(name: string): boolean {
  return /^(npm_(package|lifecycle|config_local_prefix)|NODE_(ENV|PATH)$|VITEST|AWS_)/.test(name);
}

export function emptyProject(files: Record<string, string | Uint8Array> = {}): string {
  return scratchFolder({
    "package.json": '{ "type": "module", "private": true }',
    "corpus/1.txt": TEXTS[0],
    "corpus/2.txt": TEXTS[1],
    ...files,
  });
}

/** 64 MB of long words that occur once: too many to learn from in 200 MB. */
export function rareWords(): Uint8Array {
  const next = random(1);
  const bytes = new Uint8Array(64e6);
  for (let at = 0; at < bytes.length; at++) bytes[at] = at % 100 ? 97 + 26 * next() : 32;
  return bytes;
}

/** Gives the stdout of a program that must succeed. */
export async function run(cwd: string, [program, ...words]: string[], env = {}): Promise<string> {
  const options = { cwd, env: { ...ENVIRONMENT, ...env }, maxBuffer: 2 ** 26 };
  const { stdout } = await promisify(execFile)(program, words, options).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return stdout;
}

export function tool(name: string): string {
  return join(ROOT, "node_modules/.bin", name);
}

export function tarballOf({ name, version }: Manifest): string {
  return join(TARBALLS, `${name.replace("@pairmill/", "pairmill-")}-${version}.tgz`);
}

/** A package's tarball, and those of the siblings that it depends on. */
export function tarballsFor(name: string): string[] {
  return withSiblings(`@pairmill/${name}`).map(tarballOf);
}
