// How the coverage of saved counts files relates to a run's inputs, and to each other.
import type { WordSettings } from "@pairmill/core/internal";
import type { InputFile } from "../../corpus/files/input-file.ts";
import { END } from "../../corpus/files/ranges.ts";
import { nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type CountsFile, type Coverage, layoutOf } from "./info.ts";

/** Finds the index of the input that a coverage belongs to; -1 if it has changed or is absent. */
export function matcher(
  inputs: readonly InputFile[],
  words: WordSettings,
  byPath = false,
): (cover: Coverage) => number {
  const indexesBy = (layout: (file: InputFile) => string): Map<string, number> =>
    new Map(
      inputs.map((file, index) => {
        const where =
          file.fingerprint === undefined
            ? [file.location, file.version]
            : [file.path, file.fingerprint];
        return [JSON.stringify([...where, file.size, layout(file)]), index];
      }),
    );
  const indexes = indexesBy((file) => layoutOf(file, words));
  // A whole file's counts are the same wherever it may be cut.
  const wholeIndexes = words.regex ? indexesBy((file) => layoutOf(file)) : undefined;
  return (cover) => {
    const where =
      cover.location === undefined
        ? [cover.path, cover.fingerprint]
        : [cover.location, cover.version];
    const key = JSON.stringify([...where, cover.size, cover.layout]);
    const isWhole = cover.ranges.some(([start, end]) => start === 0 && end === END);
    const index = indexes.get(key) ?? (isWhole ? wholeIndexes?.get(key) : undefined) ?? -1;
    return byPath && inputs[index]?.path !== cover.path ? -1 : index;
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
