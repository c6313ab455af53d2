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
import { ALL, type Chosen, choose, type Report } from "./dataset.ts";
import { dataIn, impliedSplits, type Splits, splitsByName } from "./layout.ts";
import { pushedSplit, usualName } from "./split-names.ts";
import { only, someName, type Tree } from "./tree.ts";

/** As `datasets` would, if it is a dataset. Any other folder is read whole. */
export function byNames(
  location: string,
  tree: Tree,
  hasCard: boolean,
  wanted: Choice,
  report: Report,
): Chosen {
  // The splits may lie inside an archive.
  const undecided = (files: Iterable<FoundFile>): Chosen => ({ files: [...files], inside: wanted });
  const data = dataIn(tree);
  const splits = splitsByName(data);
  const asDataset = (): Chosen => {
    const subsets = [{ splits: impliedSplits(tree), named: tree }];
    const chosen = choose({ location, subsets }, tree, wanted, report);
    return splits.size > 0 ? chosen : undecided(chosen.files);
  };
  const mayHideSplits = splits.size === 0 && !someName(data, (path) => !isArchiveName(path));
  if (mayHideSplits && wanted.split !== null) return undecided(data.values());
  const isData = hasCard
    ? splits.has("train") || isMostlyData(only(tree, (path) => !isBesideData(path)))
    : isMostlyData(tree);
  if (isData && (hasCard || someName(data, pushedSplit))) return asDataset();
  if (wanted.split === ALL || (wanted.split === "train" && splits.size === 0))
    return undecided(tree.values());
  if (wanted.split !== null) return isData ? asDataset() : amongAll(location, tree, wanted, report);

  // Without a card, a stray `train.txt` or `test/` among other files does not make a dataset.
  const isSplit = splits.has("train") && splits.size > 1 && 2 * sizeOf(splits) >= data.size;
  if (isData && isSplit) return asDataset();
  if (isData || isSplit) warnOfHeldOut(location, splits, data.size, report);
  return undecided(tree.values());
}

/** In a tree of documents or source code, files of every kind are text. */
function amongAll(location: string, tree: Tree, wanted: Choice, report: Report): Chosen {
  return choose({ location, subsets: [{ splits: splitsByName(tree) }] }, tree, wanted, report);
}

/** Markdown does not count, as a folder of notes may have a README that looks like a card. */
function isBesideData(path: string): boolean {
  return isProjectName(path) || (isSupportName(path) && !/\.md$/i.test(path));
}

function isMostlyData(tree: Tree): boolean {
  if (holdsRecords(tree.values()) || holdsOnlyText(tree.values())) return true;
  const data = only(tree, isDataName);
  return data.size > 0 && 2 * storedBytesOf(data.values()) >= storedBytesOf(tree.values());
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
