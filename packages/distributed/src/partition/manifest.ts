import { PairmillError } from "@pairmill/core";
import {
  joinLocation,
  MANIFEST_HEAD,
  nameOf,
  showLocation,
  storageFor,
} from "@pairmill/stream/internal";

const MANIFEST_NAME = "manifest.json";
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

export function writeManifest(folder: string, manifest: PartitionManifest): Promise<void> {
  const json = JSON.stringify({ ...MANIFEST_HEAD, ...manifest }, null, 2);
  return storageFor(folder).put(joinLocation(folder, MANIFEST_NAME), [Buffer.from(`${json}\n`)]);
}

/** Parts of two partitions in one folder would pass for a corpus with every document twice. */
export async function refuseOtherParts(folder: string, parts: number): Promise<void> {
  for (const { location } of await storageFor(folder).list(folder)) {
    const others = Number(PART_NAME.exec(nameOf(location))?.[1] ?? parts);
    if (others === parts) continue;
    throw new PairmillError(
      "MISMATCH",
      `${showLocation(folder)} holds a partition into ${others} parts`,
      { hint: "remove it, or name another folder" },
    );
  }
}
