// What one rank has finished. It is rewritten after each file, so that the same command resumes, and
// the last rank to finish reads all of them to write the description.
import type { TextTotals } from "../../corpus/documents/totals.ts";
import { laterVersion } from "../../storage/later-version.ts";
import { showLocation } from "../../storage/location.ts";
import { readWhole } from "../../storage/read-whole.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { Cursor } from "./stretch.ts";

const VERSION = 1;

export interface WrittenFile {
  /** The name of the file of ids. */
  ids: string;
  tokens: number;
  documents: number;
}

export interface Journal {
  /** A hash of all that the ranks must agree on: the tokenizer, the options and the corpus. */
  launch: string;
  /** A hash of the inputs' locations and versions on the rank's machine. Null for a pipe. */
  inputs: string | null;
  files: WrittenFile[];
  /** Where the next file starts. Null once the rank is done. */
  next: Cursor | null;
  /** Of the text before the position of `next`. */
  totals: TextTotals;
}

export function writeJournal(location: string, journal: Journal): Promise<void> {
  const json = JSON.stringify({ format: "pairmill-tokens-journal", version: VERSION, ...journal });
  return storageFor(location).put(location, [Buffer.from(json)]);
}

/** Undefined if it is missing or damaged, since its files can be written again. */
export async function readJournal(location: string): Promise<Journal | undefined> {
  const journal = await readWhole(storageFor(location).get(location))
    .then((bytes) => JSON.parse(new TextDecoder().decode(bytes)))
    .catch(() => undefined);
  if (journal?.version > VERSION) {
    throw laterVersion(`${showLocation(location)} is a journal`, journal.version, VERSION);
  }
  return journal?.version === VERSION ? journal : undefined;
}
