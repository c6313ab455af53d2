import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { FoundFile } from "../files/find-files.ts";
import { listNames, showName } from "../files/show-names.ts";
import type { Splits } from "./layout.ts";
import { usualName } from "./split-names.ts";

/** A folder whose files fall into subsets and splits. */
export interface Dataset {
  location: string;
  /** Those that have files here. A dataset without subsets has one with no name. */
  subsets: Subset[];
}

export interface Subset {
  name?: string;
  isDefault?: boolean;
  splits: Splits;
}

export type Choice = Pick<ReadSettings, "subset" | "split">;

interface Chosen {
  files: FoundFile[];
  /** Says what was chosen, if there was a choice. */
  note?: string;
}

export function choose({ location, subsets }: Dataset, wanted: Choice): Chosen {
  const place = showLocation(location);
  const subset = subsets.find((each) => isChosen(each, subsets, wanted.subset));
  if (!subset) {
    const names = subsets.flatMap(({ name }) => name ?? []);
    throw notThere(place, "subset", wanted.subset, names);
  }
  const names = [...subset.splits.keys()];
  const asked = wanted.split ?? "train";
  // A folder that holds one split of a saved dataset was named for it.
  const isSole = wanted.split === null && names.length === 1 && subset.name === undefined;
  const split =
    names.find((name) => name === asked) ??
    names.find((name) => isSole || usualName(name) === usualName(asked));
  const where =
    subset.name === undefined ? place : `the subset ${showName(subset.name)} of ${place}`;
  if (split === undefined) throw notThere(where, "split", asked, names);
  const hadChoice = subsets.length > 1 || names.length > 1;
  const note = hadChoice ? `Reading the split ${showName(split)} of ${where}` : undefined;
  return { files: subset.splits.get(split) ?? [], note };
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
          ? `pass --${kind} with one of them`
          : `leave out --${kind}, or name the files with a glob`,
    },
  );
}
