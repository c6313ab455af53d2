import { PairmillError } from "@pairmill/core";
import { type Folder, MANIFEST_HEAD, showLocation } from "@pairmill/stream/internal";

const PART_NAME = /^part-\d+-of-(\d+)\.jsonl$/;

/** One file of a partition. */
export interface PartSummary {
  /** Its name in the folder. */
  file: string;
  documents: number;
  /** Of its documents' text. */
  bytes: number;
  /** Of the corpus's text, from 0 to 100. */
  percent: number;
}

/** What a partition holds, as its `manifest.json` does. It lists all parts, whichever were written. */
export interface PartitionManifest {
  /** The field that holds each document's text. */
  field: string;
  documents: number;
  /** Of the documents' text. */
  bytes: number;
  /** Records or lines that were dropped: bad ones, and those with no text. */
  skippedDocuments: number;
  /** Document `i` of the corpus is line `⌊i / parts.length⌋` of part `i % parts.length`. */
  parts: PartSummary[];
}

export function partName(index: number, parts: number): string {
  const pad = (number: number): string => String(number).padStart(5, "0");
  return `part-${pad(index)}-of-${pad(parts)}.jsonl`;
}

export function writeManifest(folder: Folder, manifest: PartitionManifest): Promise<void> {
  const json = JSON.stringify({ ...MANIFEST_HEAD, ...manifest }, null, 2);
  return folder.write("manifest.json", `${json}\n`);
}

/** Two partitions in one folder would read as a corpus with every document twice. */
export async function refuseOtherParts(folder: Folder, parts: number): Promise<void> {
  const other = (await folder.list(PART_NAME)).find(({ match }) => Number(match[1]) !== parts);
  if (!other) return;
  const message = `${showLocation(folder.location)} holds a partition into ${Number(other.match[1])} parts`;
  throw new PairmillError("MISMATCH", message, { hint: "remove it, or name another folder" });
}
