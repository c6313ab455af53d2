// Hugging Face's conventions: a split's keyword stands in the name of a folder or file, between
// dashes, dots, underscores, spaces or digits.

import { posix } from "node:path";
import { someName, type Tree } from "./tree.ts";

const KEYWORDS = {
  train: "train|training",
  validation: "validation|valid|dev|val",
  test: "test|testing|eval|evaluation",
};
const PATTERNS = Object.entries(KEYWORDS).map(([split, words]) => {
  return { split, pattern: new RegExp(`(?:^|[-._ 0-9/])(?:${words})(?:$|[-._ 0-9/])`, "i") };
});
/** A shard of a split of any name. */
const SHARD = /(?:^|\/)(\w+(?:\.\w+)*)-\d{5}-of-\d{5}[^/]*$/;

/** `dev` is `validation`, and so on. Any other name is itself. */
export function usualName(split: string): string {
  const isIt = (words: string): boolean => words.split("|").includes(split.toLowerCase());
  return Object.entries(KEYWORDS).find(([, words]) => isIt(words))?.[0] ?? split;
}

type Convention = (path: string) => string | undefined;

/** Ways to tell a path's split, in the order in which `datasets` tries them. */
const CONVENTIONS: Convention[] = [
  pushedSplit,
  (path) => path.split("/").slice(0, -1).map(splitIn).findLast(Boolean),
  (path) => splitIn(posix.basename(path)),
];

/**
 * Tells the split of each path. `datasets` stops at the first convention that any path follows. Here a
 * later one adds the splits that are still missing, so val.jsonl is found beside train/.
 */
export function splitsAmong(tree: Tree): Convention {
  const hasShards = someName(tree, (path) => shardSplit(path) === "train");
  const known = new Set<string>();
  let splitOf: Convention = () => undefined;
  for (const convention of hasShards ? [...CONVENTIONS, shardSplit] : CONVENTIONS) {
    const [earlier, taken] = [splitOf, new Set(known)];
    const added: Convention = (path) => {
      const split = convention(path);
      return split && !taken.has(usualName(split)) ? split : undefined;
    };
    for (const path of tree.keys()) {
      const split = earlier(path) ? undefined : added(path);
      if (split) known.add(usualName(split));
    }
    if (known.size > taken.size) splitOf = (path) => earlier(path) ?? added(path);
  }
  return splitOf;
}

/** The split of a file that is named, and lies, as `push_to_hub` writes it. */
export function pushedSplit(path: string): string | undefined {
  return posix.dirname(path) === "data" ? shardSplit(path) : undefined;
}

function shardSplit(path: string): string | undefined {
  return SHARD.exec(path)?.[1];
}

export function namesSplit(path: string): boolean {
  return splitIn(path) !== undefined;
}

export function splitIn(name: string): string | undefined {
  return PATTERNS.find(({ pattern }) => pattern.test(name))?.split;
}
