// Hugging Face's conventions: a split's keyword stands in the name of a folder or file, between
// dashes, dots, underscores, spaces or digits.

const KEYWORDS = {
  train: "train|training",
  validation: "validation|valid|dev|val",
  test: "test|testing|eval|evaluation",
};
const PATTERNS = Object.entries(KEYWORDS).map(([split, words]) => {
  return { split, pattern: new RegExp(`(?:^|[-._ 0-9/])(?:${words})(?:$|[-._ 0-9/])`, "i") };
});
/** What `push_to_hub` writes, for a split of any name. */
const SHARD = /(?:^|\/)(\w+(?:\.\w+)*)-\d{5}-of-\d{5}[^/]*$/;

/** `dev` is `validation`, and so on. Any other name is itself. */
export function usualName(split: string): string {
  const isIt = (words: string): boolean => words.split("|").includes(split.toLowerCase());
  return Object.entries(KEYWORDS).find(([, words]) => isIt(words))?.[0] ?? split;
}

/** The split of each path, by the first convention that any of them follows. */
export function splitsOf(paths: string[]): (string | undefined)[] {
  const shards = paths.map((path) => SHARD.exec(path)?.[1]);
  if (shards.includes("train")) return shards;
  const folders = paths.map((path) => splitIn(path.slice(0, path.lastIndexOf("/") + 1)));
  return folders.includes("train") ? folders : paths.map(splitIn);
}

export function splitIn(name: string): string | undefined {
  return PATTERNS.find(({ pattern }) => pattern.test(name))?.split;
}
