// How the coverage of saved counts files relates to a run's inputs, and to each other.

import type { WordSettings } from "@pairmill/core/internal";
import type { InputFile } from "../../corpus/files/input-file.ts";
import type { PackedList } from "../../corpus/files/packed-list.ts";
import { isWhole } from "../../corpus/files/ranges.ts";
import { nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type CountsFile, type Coverage, layoutOf } from "./info.ts";

/** Finds the index of the input that a coverage belongs to; -1 if it has changed or is absent. */
export function matcher(
  inputs: PackedList<InputFile>,
  words: WordSettings,
  byPath = false,
): (cover: Coverage) => number {
  let indexes: Map<string, number> | undefined;
  const knownAs = (file: InputFile): string =>
    file.fingerprint === undefined ? file.location : file.path;
  return (cover) => {
    indexes ??= inputs.reduce((map, file, index) => map.set(knownAs(file), index), new Map());
    const index = indexes.get(cover.location ?? cover.path);
    if (index === undefined) return -1;
    const file = inputs.get(index);
    const isSame =
      cover.location === undefined
        ? file.fingerprint === cover.fingerprint
        : file.fingerprint === undefined && file.version === cover.version;
    if (!isSame || file.size !== cover.size || (byPath && file.path !== cover.path)) return -1;
    // A whole file's counts are the same wherever it may be cut.
    const isLaidOut =
      cover.layout === layoutOf(file, words) ||
      (isWhole(cover.ranges) && cover.layout === layoutOf(file));
    return isLaidOut ? index : -1;
  };
}

/** Whether a file that it covers has changed or gone. If not, it may be another corpus's. */
export async function isOutdated({ covers }: CountsFile): Promise<boolean> {
  for (const { location, version, size } of covers) {
    // Asking a remote store needs credentials that this run may not have.
    const now =
      location &&
      (await (async () => storageFor(location).list(location))().catch(() => undefined));
    // A format may add to the listed version, as SQLite does for its log.
    const listed = version?.split("+")[0];
    if (now && (now[0]?.version.split("+")[0] !== listed || now[0]?.size !== size)) return true;
  }
  return false;
}

/** Groups files by run, since one run's files do not overlap. The run with the most text is first. */
export function bestFirst(files: CountsFile[]): CountsFile[] {
  const runOf = (file: CountsFile): string => nameOf(file.location).slice(0, 8);
  const runBytes = new Map<string, number>();
  for (const file of files)
    runBytes.set(runOf(file), (runBytes.get(runOf(file)) ?? 0) + file.totals.bytes);
  const reach = (file: CountsFile): number => runBytes.get(runOf(file)) ?? 0;
  return files.sort(
    (a, b) =>
      reach(b) - reach(a) ||
      (runOf(a) === runOf(b) ? b.totals.bytes - a.totals.bytes : runOf(a) < runOf(b) ? -1 : 1),
  );
}
