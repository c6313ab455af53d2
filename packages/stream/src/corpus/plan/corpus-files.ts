import { invalidOption } from "@pairmill/core/internal";
import { datasetFiles, isCard, type Report } from "../datasets/dataset-files.ts";
import type { ReadSettings } from "../documents/options.ts";
import { type Found, findFiles, type Search } from "../files/find-files.ts";
import { markSourceTree } from "./source-tree.ts";

interface CorpusFiles extends Found {
  /** Whether the input names one file, and not a folder or a glob. */
  isFile: boolean;
}

/** The files of one input that are corpus. `isAlone` says that there is no other input. */
export async function corpusFiles(
  input: string,
  isAlone: boolean,
  settings: ReadSettings,
  search: Search & Report,
): Promise<CorpusFiles> {
  const found = await findFiles(input, search);
  const [first] = found.files;
  const isFile = first?.isInput === true;
  if (!isFile)
    return { ...found, isFile, files: markSourceTree(await datasetFiles(found, settings, search)) };
  if (isAlone || !(await isCard(first))) return { ...found, isFile };
  search.leftOut.add(first.location, "card");
  return { ...found, isFile, files: [] };
}

/** For a corpus of single files, in which nothing is there to choose from. */
export function refuseChoice({ subset, split }: ReadSettings): void {
  if (subset === null && (split === null || split === "train")) return;
  const option = subset === null ? "split" : "subset";
  throw invalidOption(
    `\`${option}\` chooses among the files of a folder`,
    `name the dataset's folder, or leave out \`${option}\``,
  );
}
