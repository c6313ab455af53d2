import type { Roles, WordOptions } from "@pairmill/core";
import type { WordSettings } from "@pairmill/core/internal";
import type { TextTotals } from "../../corpus/documents/totals.ts";
import { sumTotals } from "../../corpus/documents/totals.ts";
import { fingerprintOf } from "../../corpus/files/fingerprint.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import { PackedList } from "../../corpus/files/packed-list.ts";
import type { Range } from "../../corpus/files/ranges.ts";
import { unite } from "../../corpus/files/ranges.ts";
import { keyOf } from "../run/job.ts";
import { joinShares, type Shares } from "./shares.ts";

/** The part of one input file that some counts cover. */
export interface Coverage {
  path: string;
  size: number;
  /** See `fingerprintOf`. */
  fingerprint: string;
  /** A hash of how the file was read, which gives the ranges their meaning. */
  layout: string;
  ranges: Range[];
  /** The text that those ranges gave. */
  textBytes: number;
  /** In a checkpoint of one machine: where the file was, and its version there. */
  location?: string;
  version?: string;
  /** In a file that `count` wrote: a hash of the paths and sizes of the corpus that it was in. */
  corpus?: string;
  /** There too: a hash of the steps that chose among its documents, if any did. */
  steps?: string;
}

/** What the tokens that were cut out of the text are for. It has no bearing on the counts. */
export type TokenUses = Roles & Pick<WordOptions, "added">;

/** What a counts file says of itself. */
export interface CountsInfo {
  /** Null if the words came from a word-tab-count file, which does not say. */
  words: WordSettings | null;
  /** Absent if they are all plain special tokens. */
  tokens?: TokenUses;
  /** An array where it goes to another thread, and packed where many are held. */
  covers: Coverage[] | PackedList<Coverage>;
  totals: TextTotals;
  distinctWords: number;
  /** Present while it holds the shares of some ranks of a launch, and not of all. */
  shares?: Shares[];
}

/** A counts file that has been written or opened. */
export interface CountsFile extends CountsInfo {
  location: string;
  /** The bytes of its blocks, and their checksum. */
  blockBytes: number;
  checksum: number;
}

export function withPackedCovers(file: CountsFile): CountsFile {
  return { ...file, covers: new PackedList(file.covers) };
}

/** For a thread that needs only the words. */
export const withoutCovers = (file: CountsFile): CountsFile => ({ ...file, covers: [] });

/** With `words`, the layout of ranges. In the first release, a regex's never ended inside a document. */
export function layoutOf({ format, length, details }: InputFile, words?: WordSettings): string {
  return keyOf({ format, length, details, cuts: words?.regex ? "inside documents" : null });
}

/** Covers nothing yet. A file that comes with its fingerprint is known by that, on any machine. */
export async function emptyCoverage(file: InputFile, words?: WordSettings): Promise<Coverage> {
  const { path, size, location, version } = file;
  const fingerprint = file.fingerprint ?? (await fingerprintOf(file));
  const coverage = {
    path,
    size,
    fingerprint,
    layout: layoutOf(file, words),
    ranges: [],
    textBytes: 0,
  };
  return file.fingerprint === undefined ? { ...coverage, location, version } : coverage;
}

/** One entry for each file, in an order that does not depend on how the work was shared. */
export function joinCovers(covers: readonly Coverage[]): Coverage[] {
  const byFile = new Map<string, Coverage[]>();
  for (const cover of covers) {
    const key = JSON.stringify([
      cover.corpus,
      cover.path,
      cover.size,
      cover.fingerprint,
      cover.layout,
      cover.location,
      cover.steps,
    ]);
    byFile.set(key, [...(byFile.get(key) ?? []), cover]);
  }
  return [...byFile]
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .map(([, parts]) => ({
      ...parts[0],
      ranges: unite(parts.flatMap((part) => part.ranges)),
      textBytes: parts.reduce((sum, part) => sum + part.textBytes, 0),
    }));
}

/** What the sum of some counts files says of itself, but for its distinct words. */
export function joinInfo(files: readonly CountsInfo[]): Omit<CountsInfo, "distinctWords"> {
  const shares = joinShares(files.flatMap((file) => file.shares ?? []));
  return {
    words: files.find((file) => file.words)?.words ?? null,
    covers: joinCovers(files.flatMap((file) => [...file.covers])),
    totals: sumTotals(files),
    ...(shares.length > 0 && { shares }),
  };
}
