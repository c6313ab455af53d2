import { lstatSync, type PathLike, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { join, sep } from "node:path";
import { threadPacer } from "@pairmill/core/internal";
import { compareLocations, isBelow } from "../location.ts";
import type { ListOptions, StoredFile } from "../storage.ts";
import { systemCode, systemError } from "./system-error.ts";
import { decodeName, systemPath } from "./system-path.ts";

const NOT_FOUND = ["ENOENT", "ENOTDIR", "ELOOP"];

/** Follows symbolic links, but never into a folder that it is already in. */
export async function list(location: string, options: ListOptions = {}): Promise<StoredFile[]> {
  const stats = ifExists(location, statsOf);
  if (!stats) return [];
  if (!stats.isFile() && !stats.isDirectory()) {
    return [{ location, size: 0, version: "", modifiedMs: stats.mtimeMs }];
  }
  const target = targetOf(location);
  if (stats.isFile()) return [storedFile(location, target, stats)];
  const files: StoredFile[] = [];
  await walk(location, [target], files, options);
  return files.sort((a, b) => compareLocations(a.location, b.location));
}

export async function isFolder(location: string): Promise<boolean> {
  return ifExists(location, statsOf)?.isDirectory() ?? false;
}

/** `ancestors` holds the real paths of the folders that the walk is in, the innermost last. */
async function walk(
  folder: string,
  ancestors: string[],
  files: StoredFile[],
  options: ListOptions,
): Promise<void> {
  const prefix = join(folder, sep);
  const realPrefix = join(ancestors[ancestors.length - 1], sep);
  for (const entry of ifExists(folder, entriesOf) ?? []) {
    if (threadPacer.isDue) await threadPacer.pause(options.signal);
    const name = decodeName(Buffer.from(entry, "latin1"));
    const location = joined(prefix, name);
    if (options.skip?.(location)) continue;
    const own = ifExists(location, (path) => lstatSync(path));
    const isLink = own?.isSymbolicLink();
    const stats = isLink ? ifExists(location, statsOf) : own;
    if (!stats) {
      // Anything else was deleted a moment ago, as happens in a folder with several writers.
      if (isLink) options.onUnreadable?.(location, "broken link");
      continue;
    }
    const target = isLink ? targetOf(location) : joined(realPrefix, name);
    if (stats.isFile()) {
      const file = storedFile(location, target, stats);
      if (options.keeps?.(file) ?? true) files.push(file);
    } else if (!stats.isDirectory()) options.onUnreadable?.(location, "special");
    else if (isLoop(target, ancestors)) options.onUnreadable?.(location, "link loop");
    else await walk(location, [...ancestors, target], files, options);
  }
}

function isLoop(target: string, ancestors: string[]): boolean {
  return ancestors.some((folder) => folder === target || isBelow(target, folder));
}

function statsOf(path: PathLike): Stats {
  return statSync(path);
}

/** Latin-1 keeps the bytes of a name, in a tenth of the memory that a Buffer takes. */
function entriesOf(folder: PathLike): string[] {
  return readdirSync(folder, "latin1");
}

/** The path with its symbolic links resolved, if it exists. */
export function targetOf(location: string): string {
  return ifExists(location, (path) => decodeName(realpathSync.native(path, "buffer"))) ?? location;
}

function ifExists<T>(location: string, call: (path: PathLike) => T): T | undefined {
  const path = systemPath(location);
  try {
    return call(path);
  } catch (error) {
    if (NOT_FOUND.includes(systemCode(error) ?? "")) return undefined;
    throw systemError("read", location, error);
  }
}

function storedFile(location: string, target: string, stats: Stats): StoredFile {
  const file = { location, size: stats.size, version: versionOf(stats), modifiedMs: stats.mtimeMs };
  return target === location ? file : { ...file, target };
}

function versionOf({ mtimeMs, ctimeMs }: Stats): string {
  return joined(mtimeMs, ":", ctimeMs);
}

/** Ignores what a format has added to the version, as SQLite does for its log. */
export function timesOf(version: string): Pick<Stats, "mtimeMs" | "ctimeMs"> {
  const [mtimeMs, ctimeMs] = version.split(/[:+]/, 2).map(Number);
  return { mtimeMs, ctimeMs };
}

/** `+` would keep the parts as strings of their own, which doubles the size of a listing. */
function joined(...parts: (string | number)[]): string {
  return parts.join("");
}
