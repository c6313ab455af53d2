import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import type { ReadSettings } from "../documents/options.ts";
import { isProjectName, isSupportName } from "../files/file-kinds.ts";
import { annotate, type FoundFile, type Search } from "../files/find-files.ts";
import type { Choice } from "../files/input-file.ts";
import type { LeftOut, LeftOutKind } from "../files/left-out.ts";
import { type Notice, note, warning } from "../files/notice.ts";
import { listNames, showName } from "../files/show-names.ts";
import type { Config } from "./card.ts";
import { isLike } from "./data-files.ts";
import { dataIn, type Splits } from "./layout.ts";
import { usualName } from "./split-names.ts";
import type { Tree } from "./tree.ts";

/** A folder whose files fall into subsets and splits. */
export interface Dataset {
  location: string;
  /** Those that have files here. A dataset without subsets has one with no name. */
  subsets: Subset[];
}

/** A dataset comes with up to this many scripts and pictures, however few its data files. */
const FEW_FILES = 20;

export interface Subset extends Partial<Omit<Config, "folder" | "splits">> {
  splits: Splits;
  /** The files whose names decided its splits, where no list did. */
  named?: Tree;
}

/** Some files of a folder, and what is left to choose inside those that are archives. */
export interface Chosen {
  files: FoundFile[];
  inside: Choice;
}

/** Each of the splits of each of the subsets. */
export function choicesOf({ subset, split }: Pick<ReadSettings, "subset" | "split">): Choice[] {
  return [subset].flat().flatMap((subset) => [split].flat().map((split) => ({ subset, split })));
}

/** As a split, this stands for every data file. `datasets` keeps the name for that too. */
export const ALL = "all";

/** Whether it is met by files that fall into no subsets and splits. */
export function asksNothing({ subset, split }: Choice): boolean {
  return subset === null && [null, "train", ALL].includes(split);
}

/** For each file: its entries in the sets that sort a dataset into splits, and in the notes. */
const CHOOSING_BYTES = 300;

/** Where the choice of files is reported. */
export interface Report {
  leftOut: LeftOut;
  notes: Notice[];
  /** Each is added before its files are chosen, which may fail. */
  datasets: Dataset[];
  listed?: Search["listed"];
}

/** The files of the wanted subset and split. The rest of the tree is reported as left out. */
export function choose(dataset: Dataset, tree: Tree, wanted: Choice, report: Report): Chosen {
  const { location, subsets } = dataset;
  report.listed?.check(CHOOSING_BYTES * tree.size);
  report.datasets.push(dataset);
  const place = showLocation(location);
  const subset = subsets.find((each) => isChosen(each, subsets, wanted.subset));
  if (!subset) {
    const names = subsets.flatMap(({ name }) => name ?? []);
    throw notThere(place, "subset", wanted.subset, names);
  }
  const { name, splits, declared, ignored = [] } = subset;
  const where = name === undefined ? place : `the subset ${showName(name)} of ${place}`;
  const strays = straysOf(subset);
  const split = splitOf(subset, wanted.split, strays, where);
  if (subsets.length > 1 || splits.size > 1) {
    const what = split === ALL ? "every split" : `the split ${showName(split)}`;
    report.notes.push(note(`Reading ${what} of ${where}`));
  }
  if (ignored.length > 0) {
    const message = `The card sets ${listNames(ignored)} for ${where}, which is not followed`;
    report.notes.push(warning(message, "check the documents with `inspect`"));
  }
  const unsplit = [...strays].flatMap(([file, kind]) => (kind === "no split" ? [file] : []));
  const chosen = new Set(splits.get(split) ?? [...splits.values(), unsplit].flat());
  for (const file of tree.values()) {
    if (!chosen.has(file)) report.leftOut.add(file.location, strays.get(file) ?? reasonFor(file));
  }
  const files = declared ? annotate([...chosen], () => ({ declared })) : [...chosen];
  return { files, inside: { subset: null, split: ALL } };
}

function splitOf(
  { name, splits }: Subset,
  wanted: string | null,
  strays: Map<FoundFile, LeftOutKind>,
  where: string,
): string {
  if (wanted === ALL) return ALL;
  const names = [...splits.keys()];
  const asked = wanted ?? "train";
  const hasOthers = names.length > 1 || [...strays.values()].includes("no split");
  // A folder that holds nothing but one split was named for it.
  const isSole = wanted === null && !hasOthers && name === undefined;
  const split =
    names.find((each) => each === asked) ??
    names.find((each) => isSole || usualName(each) === usualName(asked));
  if (split === undefined) throw notThere(where, "split", asked, names);
  return split;
}

/** Why each file that a convention passes over is in no split. */
function straysOf({ splits, named = new Map() }: Subset): Map<FoundFile, LeftOutKind> {
  const inSplits = [...splits.values()].flat();
  const known = new Set(inSplits);
  const data = [...dataIn(named).values()];
  const likeSplits = new Set(data.filter((file) => isLike(file, inSplits[0])));
  // Where scripts and notes outnumber the data, they may be what the user came for.
  const isMostlyData = 2 * data.length >= named.size || named.size - data.length < FEW_FILES;
  const strays = new Map<FoundFile, LeftOutKind>();
  for (const file of named.values()) {
    if (known.has(file)) continue;
    if (likeSplits.has(file)) strays.set(file, "no split");
    else if (!isMostlyData || reasonFor(file) !== "card") strays.set(file, "other format");
  }
  return strays;
}

function reasonFor({ location }: FoundFile): LeftOutKind {
  return isSupportName(location) || isProjectName(location) ? "card" : "not chosen";
}

function isChosen(subset: Subset, all: Subset[], wanted: string | null): boolean {
  if (wanted !== null) return (subset.name ?? "default") === wanted;
  if (all.some((each) => each.isDefault)) return subset.isDefault === true;
  return all.length === 1 || subset.name === "default";
}

export function notThere(
  place: string,
  kind: "subset" | "split",
  wanted: string | null,
  names: string[],
): PairmillError {
  const problem =
    wanted === null
      ? `cannot tell which ${kind} to read`
      : `no files of a ${kind} ${showName(wanted)}`;
  return new PairmillError(
    "UNKNOWN_FIELD",
    `${place}: ${problem}\n  ${kind}s here: ${listNames(names)}`,
    {
      hint:
        names.length > 0
          ? `pass \`${kind}\` with one of them${kind === "split" ? ', or `split: "all"`' : ""}`
          : `leave out \`${kind}\`, or name the files with a glob`,
    },
  );
}
