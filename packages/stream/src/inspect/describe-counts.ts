import type { WordOptions } from "@pairmill/core";
import type { TextTotals } from "../corpus/documents/totals.ts";
import { sumTotals } from "../corpus/documents/totals.ts";
import { isWhole } from "../corpus/files/ranges.ts";
import { topEntries } from "../engine/counts/entries.ts";
import { openGiven, sumGiven } from "../engine/counts/given-counts.ts";
import type { LocalRun } from "../engine/run/run.ts";
import { toOptions } from "../engine/run/to-options.ts";
import { nameOf } from "../storage/location.ts";
import type { StoredFile } from "../storage/storage.ts";

const COMMONEST = 10;

/** A counts file. One of words, tabs and counts does not say how or from what it was counted. */
export interface CountsDescription extends TextTotals {
  kind: "counts";
  location: string;
  /** Of the counts file itself. */
  sizeBytes: number;
  /** How its words were split. Null for a `.counts.tsv`. */
  settings: WordOptions | null;
  /** The input files that it covers, and the bytes of text that each gave. */
  inputs: { path: string; bytes: number; isWhole: boolean }[];
  distinctWords: number;
  /** Its ten commonest words. */
  commonest: { word: string; count: number }[];
}

/** Reads the file through, which checks it. */
export async function describeCounts(file: StoredFile, run: LocalRun): Promise<CountsDescription> {
  const { location, size } = file;
  const input = { ...file, path: nameOf(location), format: "counts", length: null } as const;
  const { files, counts } = await sumGiven(await openGiven([input]), run);
  const { entries: commonest, distinctWords } = await topEntries(counts, COMMONEST);
  const [{ words, covers }] = files;
  return {
    kind: "counts",
    location,
    sizeBytes: size,
    settings: words && toOptions(words),
    inputs: [...covers].map(({ path, textBytes, ranges }) => ({
      path,
      bytes: textBytes,
      isWhole: isWhole(ranges),
    })),
    ...sumTotals(files),
    distinctWords,
    commonest: commonest.map(([word, count]) => ({
      word: Buffer.from(word, "latin1").toString(),
      count,
    })),
  };
}
