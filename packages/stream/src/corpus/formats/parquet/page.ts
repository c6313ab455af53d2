import type { PageHeader } from "hyparquet";

/** A page as the file holds it. */
export interface Page {
  header: PageHeader;
  /** Where its body starts. */
  start: number;
  /** The values of the chunk that come before it, and those with its own. Nulls count. */
  from: number;
  to: number;
}

export function encodingOf({ header }: Page): string | undefined {
  return (header.data_page_header ?? header.data_page_header_v2)?.encoding;
}

/** The bytes before a data page's values. In version 1, each kind of level has its length in front. */
export function levelsBytes({ header }: Page, body: DataView, maxLevels: number[]): number {
  const v2 = header.data_page_header_v2;
  if (v2) return v2.repetition_levels_byte_length + v2.definition_levels_byte_length;
  return maxLevels.reduce((at, max) => (max > 0 ? at + 4 + body.getUint32(at, true) : at), 0);
}

/** Checks that values which stop at `end` fill their page. One writer pads its pages with zeros. */
export function checkFilled(body: Uint8Array, end: number): void {
  if (end > body.length || body.subarray(end).some((byte) => byte !== 0)) {
    throw new Error("a page's values do not fill it");
  }
}

export function wrongCount(): Error {
  return new Error("a page has another number of values than it says");
}
