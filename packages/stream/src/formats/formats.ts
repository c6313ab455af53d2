import { PairmillError } from "@pairmill/core";
import type { Format, Reader } from "./format.ts";

/** A format that Pairmill reads. */
export type FormatName = "text";

const FORMATS: Record<FormatName, Format> = {
  text: { load: () => import("./text/text.ts") },
};

export const FORMAT_NAMES = Object.keys(FORMATS) as FormatName[];

/** By content first, then by name. What nothing claims is text. */
export function detectFormat(head: Uint8Array, location: string): FormatName {
  return (
    FORMAT_NAMES.find((name) => FORMATS[name].hasMagic?.(head)) ??
    FORMAT_NAMES.find((name) => FORMATS[name].names?.test(location)) ??
    "text"
  );
}

const readers = new Map<string, Reader>();

/** Imports a reader on first use, so that a job pays only for the formats that it has. */
export async function loadReader(format: string): Promise<Reader> {
  let reader = readers.get(format);
  if (reader) return reader;
  const name = FORMAT_NAMES.find((known) => known === format);
  if (!name) throw new PairmillError("UNSUPPORTED", `${format} files hold no documents to read`);
  reader = (await FORMATS[name].load()).reader;
  readers.set(name, reader);
  return reader;
}
