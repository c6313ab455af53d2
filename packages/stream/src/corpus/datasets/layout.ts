import { posix } from "node:path";
import { PairmillError } from "@pairmill/core";
import { folderOf, joinLocation, showLocation } from "../../storage/location.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { Config } from "./card.ts";
import { isDataName, ofMainFormat } from "./data-files.ts";
import { splitsAmong } from "./split-names.ts";
import { only, readMetadata, subtree, type Tree } from "./tree.ts";

/** The files of each split that has any here. */
export type Splits = Map<string, FoundFile[]>;

/** Empty if no name tells a split. */
export function splitsByName(tree: Tree): Splits {
  const splits: Splits = new Map();
  const splitOf = splitsAmong(tree);
  for (const [path, file] of tree) {
    const split = splitOf(path);
    if (split === undefined) continue;
    if (!splits.has(split)) splits.set(split, []);
    splits.get(split)?.push(file);
  }
  return splits;
}

/** The data files, or all of them where none has the extension of data. */
export function dataIn(tree: Tree): Tree {
  const data = only(tree, isDataName);
  return data.size > 0 ? data : tree;
}

/** The splits that `datasets` finds where nothing lists them. With no names, all is `train`. */
export function impliedSplits(tree: Tree): Splits {
  const data = dataIn(tree);
  const splits = splitsByName(data);
  if (splits.size === 0 && data.size > 0) splits.set("train", [...data.values()]);
  return new Map([...splits].map(([split, files]) => [split, ofMainFormat(files)]));
}

export async function splitsOfConfig(tree: Tree, config: Config): Promise<Splits> {
  const below = subtree(tree, config.folder);
  if (!config.splits) return impliedSplits(below);
  const { compileGlob } = await import("../files/glob.ts");
  const splits: Splits = new Map();
  for (const [split, patterns] of config.splits) {
    const tests = patterns.map((pattern) => {
      const normal = posix.normalize(pattern);
      // A card may have thousands of patterns, of which few match a partial download.
      const start = normal.split(/[*?[{\\]/, 1)[0];
      let glob: ReturnType<typeof compileGlob> | undefined;
      return (path: string): boolean => {
        if (!path.startsWith(start)) return false;
        glob ??= compileGlob(normal);
        return glob.matches(path);
      };
    });
    const matches = new Map<string, FoundFile>();
    for (const [path, file] of below) {
      if (tests.some((test) => test(path))) matches.set(path, file);
    }
    // A file that a pattern spells out is data, whatever its name.
    const data = dataIn(matches);
    const files = only(matches, (path) => data.has(path) || patterns.includes(path));
    if (files.size > 0) splits.set(split, [...files.values()]);
  }
  return splits;
}

/** Whether `save_to_disk` wrote this folder. */
export function isSaved(has: (name: string) => boolean): boolean {
  return has("dataset_dict.json") || (has("state.json") && has("dataset_info.json"));
}

/** Only the files that its state lists: `map` and `filter` leave caches beside them. */
export async function savedSplits(tree: Tree): Promise<Splits> {
  const dictionary = tree.get("dataset_dict.json");
  if (!dictionary) {
    const { split, files } = await savedFiles(tree, tree.get("state.json") as FoundFile);
    return new Map([[split, files]]);
  }
  const splits: Splits = new Map();
  for (const split of await readList(dictionary, (json) => json.splits)) {
    const folder = subtree(tree, split);
    const state = folder.get("state.json");
    if (state) splits.set(split, (await savedFiles(folder, state)).files);
  }
  return splits;
}

async function savedFiles(
  tree: Tree,
  state: FoundFile,
): Promise<{ split: string; files: FoundFile[] }> {
  const [split, ...names] = await readList(state, (json) => [
    json._split ?? "train",
    ...(json._data_files as { filename: unknown }[]).map((file) => file.filename),
  ]);
  const files = names.map((name) => {
    const file = tree.get(name);
    if (file) return file;
    const missing = showLocation(joinLocation(folderOf(state.location), name));
    throw new PairmillError("INPUT_NOT_FOUND", `${missing} is listed in state.json, but missing`, {
      hint: "copy the folder again, or name the files that are there with a glob",
    });
  });
  return { split, files };
}

async function readList(
  file: FoundFile,
  pick: (json: Record<string, unknown>) => unknown,
): Promise<string[]> {
  const text = await readMetadata(file);
  try {
    return (pick(JSON.parse(text)) as unknown[]).map(String);
  } catch (cause) {
    throw corruptFile(showLocation(file.location), "it is not as save_to_disk writes it", cause);
  }
}
