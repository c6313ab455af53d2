// A merges file is two lines of text: `pairmill-merges VERSION SHA256`, and the JSON that is hashed.
import { createHash } from "node:crypto";
import { PairmillError } from "@pairmill/core";
import { startSize } from "@pairmill/core/internal";
import {
  laterVersion,
  type MergesIdentity,
  type SavedMerges,
  showLocation,
} from "@pairmill/stream/internal";

const VERSION = 2;
const FIRST_LINE = /^pairmill-merges (\d+)(?: (\w+)\n)?/;
const MAX_FIRST_LINE_BYTES = 128;

export interface MergesFile extends MergesIdentity, SavedMerges {
  /** ISO 8601. */
  savedAt: string;
}

export function sha256(content: string | Uint8Array): string {
  return createHash("sha256").update(content).digest("hex");
}

export function mergesFileText(file: MergesFile): string {
  const body = `${JSON.stringify(file)}\n`;
  const { words, learning, finish } = file.settings;
  // A reader of version 1 would overlook these, and make another tokenizer of the merges.
  const isNew = words.pipeline || words.sentencepiece || learning.superwords || finish;
  const version = isNew ? VERSION : 1;
  return `pairmill-merges ${version} ${sha256(body)}\n${body}`;
}

export function parseMergesFile(bytes: Buffer, location: string): MergesFile {
  const [line, version, checksum] =
    FIRST_LINE.exec(bytes.toString("latin1", 0, MAX_FIRST_LINE_BYTES)) ?? [];
  // The version is checked first, since a later one may compute its checksum differently.
  if (Number(version) > VERSION) {
    throw laterVersion(`${showLocation(location)} is a merges file`, Number(version), VERSION);
  }
  const body = bytes.subarray(line?.length);
  if (!(Number(version) >= 1) || sha256(body) !== checksum) {
    throw new PairmillError("CORRUPT_FILE", `${showLocation(location)} is damaged or cut short`);
  }
  return JSON.parse(body.toString());
}

/** The vocabulary is the specials and the alphabet, or a base, and a token for each merge. */
export function vocabSizeOf(file: Pick<MergesFile, "settings" | "chars" | "merges">): number {
  return startSize(file.settings, file.chars) + file.merges.length / 2;
}
