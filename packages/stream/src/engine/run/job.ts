import { createHash, type Hash } from "node:crypto";
import type { TextPassSize, WordSettings } from "@pairmill/core/internal";
import { type ReadOptions, readSettings } from "../../corpus/documents/options.ts";
import { PackedList } from "../../corpus/files/packed-list.ts";
import { type ChooseOptions, stepsOf } from "../../corpus/steps/options.ts";
import type { DocumentJob } from "../../corpus/steps/read-job.ts";

/** All that decides the counts of a stretch of a file. Plain JSON, so that it can go anywhere. */
export interface Job extends DocumentJob {
  words: WordSettings;
  /** Keeps the saved counts of two jobs apart that are otherwise the same. */
  scope?: string;
  /** For superwords: the words are encoded, and their pairs or fragments are counted. */
  pass?: JobPass;
}

export interface JobPass extends TextPassSize {
  /** The SHA-256 of the pass's file, which is in the folder of the job's counts. */
  hash: string;
}

export function jobOf(options: ReadOptions & ChooseOptions, words: WordSettings): Job {
  return { reading: readSettings(options), steps: stepsOf(options), words };
}

/**
 * A hash of JSON that ignores the order of keys. It ignores null members too, so that a new setting
 * that is off leaves the keys of existing checkpoints as they are.
 */
export function keyOf(value: unknown): string {
  const hash = createHash("sha256");
  writeJson(value, hash);
  return hash.digest("hex").slice(0, 24);
}

/** Writes lists an item at a time, as the text of a packed one may not fit in memory. */
function writeJson(value: unknown, hash: Hash): void {
  const isPacked = (list: unknown): list is PackedList<unknown> => list instanceof PackedList;
  if (!isPacked(value) && !(Array.isArray(value) && value.some(isPacked))) {
    hash.update(JSON.stringify(value, sortedMembers) ?? "null");
    return;
  }
  let before = "[";
  for (const item of value) {
    writeJson(item, hash.update(before));
    before = ",";
  }
  hash.update(before === "[" ? "[]" : "]");
}

function sortedMembers(_name: string, member: unknown): unknown {
  if (typeof member !== "object" || member === null || Array.isArray(member)) return member;
  const entries = Object.entries(member).filter(([, inner]) => inner !== null);
  return Object.fromEntries(entries.sort(([a], [b]) => (a < b ? -1 : 1)));
}
