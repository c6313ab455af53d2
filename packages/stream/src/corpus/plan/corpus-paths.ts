import { folderOf, isBelow, pathBelow, STDIN } from "../../storage/location.ts";
import { type InputFile, isPipe } from "../files/input-file.ts";
import type { PackedList } from "../files/packed-list.ts";
import type { SurveyedFile } from "./survey-file.ts";

/** The files of one input, and the folder that holds them. */
export interface SurveyedInput {
  input: string;
  root: string;
  files: PackedList<SurveyedFile>;
}

/** The top of a disk or bucket: `/`, `C:\` or `s3://bucket`. */
const TOP = /^(?:[^/]+:\/\/[^/]*|[a-z]:\\|\/)/i;

/** Names each file by its path from the deepest folder that holds the inputs on its disk. */
export function withPaths(inputs: SurveyedInput[]): PackedList<InputFile & SurveyedFile>[] {
  const roots = new Map<string, string>();
  for (const { root, files } of inputs) {
    // Counts and pipes lie anywhere, and must not change the paths of the text beside them.
    if (files.every((file) => isPipe(file) || file.format === "counts")) continue;
    roots.set(topOf(root), commonFolder(roots.get(topOf(root)) ?? root, root));
  }
  const taken = new Set<string>();
  return inputs.map(({ root, files }) => {
    const common = roots.get(topOf(root));
    const base = common !== undefined && isBelow(common, root) ? common : root;
    return files.map((file) => {
      const wanted = isPipe(file) ? STDIN : pathBelow(base, file.location);
      let path = wanted;
      for (let n = 2; taken.has(path); n++) path = `${wanted}#${n}`;
      taken.add(path);
      return { ...file, path };
    });
  });
}

function topOf(location: string): string {
  return TOP.exec(location)?.[0] ?? location;
}

function commonFolder(a: string, b: string): string {
  let folder = a;
  while (folder !== b && !isBelow(folder, b)) folder = folderOf(folder);
  return folder;
}
