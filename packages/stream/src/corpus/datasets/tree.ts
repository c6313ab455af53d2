import { posix } from "node:path";
import { copyBytes } from "../bytes/stored-bytes.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { LeftOut, LeftOutKind } from "../files/left-out.ts";

/** Files by their paths below some folder, with `/`. */
export interface Tree extends Iterable<[path: string, file: FoundFile]> {
  readonly size: number;
  has(path: string): boolean;
  get(path: string): FoundFile | undefined;
  keys(): Iterable<string>;
  values(): Iterable<FoundFile>;
}

/** The largest cards, with thousands of configs, are a few megabytes. */
export const MAX_METADATA_BYTES: number = 16 * 1024 * 1024;

export function subtree(tree: Tree, folder: string): Tree {
  const prefix = posix.join(folder, "/");
  if (prefix === "/" || prefix === "./") return tree;
  const inside = [...tree].filter(([path]) => path.startsWith(prefix));
  return new Map(inside.map(([path, file]) => [path.slice(prefix.length), file]));
}

/** A view, since the tree of a large folder is too large to copy. */
export function only(tree: Tree, isKept: (path: string) => boolean): Tree {
  function* each<Value>(pick: (path: string, file: FoundFile) => Value): Generator<Value> {
    for (const [path, file] of tree) if (isKept(path)) yield pick(path, file);
  }
  let size = 0;
  for (const path of tree.keys()) if (isKept(path)) size++;
  if (size === tree.size) return tree;
  return {
    size,
    has: (path) => tree.has(path) && isKept(path),
    get: (path) => (isKept(path) ? tree.get(path) : undefined),
    keys: () => each((path) => path),
    values: () => each((_, file) => file),
    [Symbol.iterator]: () => each((path, file): [string, FoundFile] => [path, file]),
  };
}

export function someName(tree: Tree, test: (path: string) => unknown): boolean {
  for (const path of tree.keys()) if (test(path)) return true;
  return false;
}

/** Removes files, and reports them. */
export function without(
  tree: Tree,
  isOut: (path: string) => boolean,
  kind: LeftOutKind,
  leftOut: LeftOut,
): Tree {
  for (const [path, file] of tree) if (isOut(path)) leftOut.add(file.location, kind);
  return only(tree, (path) => !isOut(path));
}

/** The text of a file that describes the others. */
export async function readMetadata(file: FoundFile): Promise<string> {
  const bytes = file.content ?? (await copyBytes(file, 0, MAX_METADATA_BYTES));
  return new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
}
