// A folder that lists its splits nowhere: its names are all there is to go by.

import { showLocation } from "../../storage/location.ts";
import {
  holdsOnlyText,
  holdsRecords,
  isArchiveName,
  isProjectName,
  isSupportName,
} from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { Choice } from "../files/input-file.ts";
import { storedBytesOf } from "../files/input-file.ts";
import { examplesOf } from "../files/left-out.ts";
import { warning } from "../files/notice.ts";
import { isDataName } from "./data-files.ts";
import { ALL, choose, type Report } from "./dataset.ts";
import { dataIn, impliedSplits, type Splits, splitsByName } from "./layout.ts";
import { pushedSplit, usualName } from "./split-names.ts";
import { only, type Tree } from "./tree.ts";

/** As `datasets` would, if it is a dataset. Any other folder is read whole. */
export function byNames(
  location: string,
  tree: Tree,
  hasCard: boolean,
  wanted: Choice,
  report: Report,
): FoundFile[] {
  // The splits may lie inside an archive.
  const undecided = (file: FoundFile): FoundFile => ({ ...file, choices: [wanted] });
  const files = [...tree.values()].map(undecided);
  const data = dataIn(tree);
  const splits = splitsByName(data);
  const asDataset = (): FoundFile[] => {
    const subsets = [{ splits: impliedSplits(tree), named: tree }];
    const chosen = choose({ location, subsets }, tree, wanted, report);
    return splits.size > 0 ? chosen : chosen.map(undecided);
  };
  const mayHideSplits = splits.size === 0 && [...data.keys()].every(isArchiveName);
  if (mayHideSplits && wanted.split !== null) return [...data.values()].map(undecided);
  const isData = hasCard
    ? splits.has("train") || isMostlyData(only(tree, (path) => !isBesideData(path)))
    : isMostlyData(tree);
  if (isData && (hasCard || [...data.keys()].some(pushedSplit))) return asDataset();
  if (wanted.split === ALL || (wanted.split === "train" && splits.size === 0)) return files;
  if (wanted.split !== null) return isData ? asDataset() : amongAll(location, tree, wanted, report);

  // Without a card, a stray `train.txt` or `test/` among other files does not make a dataset.
  const isSplit = splits.has("train") && splits.size > 1 && 2 * sizeOf(splits) >= data.size;
  if (isData && isSplit) return asDataset();
  if (isData || isSplit) warnOfHeldOut(location, splits, data.size, report);
  return files;
}

/** In a tree of documents or source code, files of every kind are text. */
function amongAll(location: string, tree: Tree, wanted: Choice, report: Report): FoundFile[] {
  return choose({ location, subsets: [{ splits: splitsByName(tree) }] }, tree, wanted, report);
}

/** Markdown does not count, as a folder of notes may have a README that looks like a card. */
function isBesideData(path: string): boolean {
  return isProjectName(path) || (isSupportName(path) && !/\.md$/i.test(path));
}

function isMostlyData(tree: Tree): boolean {
  const files = [...tree.values()];
  const data = [...only(tree, isDataName).values()];
  const weighsMost = data.length > 0 && 2 * storedBytesOf(data) >= storedBytesOf(files);
  return holdsRecords(files) || holdsOnlyText(files) || weighsMost;
}

function warnOfHeldOut(location: string, splits: Splits, fileCount: number, report: Report): void {
  if (splits.size === 1 && sizeOf(splits) === fileCount) return;
  const heldOut = [...splits].flatMap(([split, files]) =>
    usualName(split) === "train" ? [] : files.map((file) => file.location),
  );
  if (heldOut.length === 0) return;
  const problem = `Reading all of ${showLocation(location)}, though some names mark held-out text`;
  const hint = 'pass `split: "all"` if that is right; otherwise name the files with a glob';
  report.notes.push(warning(`${problem}: ${examplesOf(heldOut)}`, hint));
}

function sizeOf(splits: Splits): number {
  return [...splits.values()].reduce((sum, files) => sum + files.length, 0);
}
