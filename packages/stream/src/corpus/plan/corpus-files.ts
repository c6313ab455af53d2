import { invalidOption } from "@pairmill/core/internal";
import { nameOf } from "../../storage/location.ts";
import { asksNothing, choicesOf, type Report } from "../datasets/dataset.ts";
import { datasetFiles, isCard } from "../datasets/dataset-files.ts";
import type { ReadSettings } from "../documents/options.ts";
import { isSystemName } from "../files/file-kinds.ts";
import { type Found, findFiles, type Search } from "../files/find-files.ts";
import { markSourceTree } from "../files/source-tree.ts";
import { releaseIfMany } from "./listed-files.ts";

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
  if (!isFile) {
    await releaseIfMany(found.files);
    const files = await datasetFiles(found, choicesOf(settings), search);
    return { ...found, isFile, files: markSourceTree(files) };
  }
  // Among other inputs, it may be what a shell made of `*`.
  const isSystem = isSystemName(nameOf(first.location));
  if (isAlone || !(isSystem || (await isCard(first)))) return { ...found, isFile };
  search.leftOut.add(first.location, isSystem ? "system" : "card");
  return { ...found, isFile, files: [] };
}

/** For a corpus of single files, in which nothing is there to choose from. */
export function refuseChoice(settings: ReadSettings): void {
  if (choicesOf(settings).every(asksNothing)) return;
  const option = settings.subset === null ? "split" : "subset";
  throw invalidOption(
    `\`${option}\` chooses among the files of a folder or an archive`,
    `name the dataset's folder, or leave out \`${option}\``,
  );
}
