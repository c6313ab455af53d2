import { Stability } from "./kinds.ts";
import { CODE_POINTS, fillRuns } from "./runs.ts";
import { sortMarks } from "./sort-marks.ts";
import { NFC_RUNS, NFD_RUNS, NFKC_RUNS, NFKD_RUNS } from "./stability.generated.ts";
import { charLength, charStart, codePointAt, decodeUtf8, encodeUtf8 } from "./utf8.ts";

// Normalization as of Unicode 9, like Hugging Face's. Text is scanned as bytes, and only the
// ranges that may change go to `String.normalize`. They hold no character assigned since, and
// on the others every version of Unicode agrees.

export type NormalForm = "nfc" | "nfd" | "nfkc" | "nfkd";

/** A range of bytes that is not normal, with its text before and after normalizing. */
export interface ChangedRange {
  start: number;
  end: number;
  text: string;
  normal: string;
}

const RUNS = { nfc: NFC_RUNS, nfd: NFD_RUNS, nfkc: NFKC_RUNS, nfkd: NFKD_RUNS };

/** A range ends after this many stable bytes, which cost about as much as one more call. */
const STABLE_BYTES = 48;
/** Past this size a range ends at the first chance, to keep its strings small. */
const RANGE_BYTES = 1 << 16;
/** More combining marks than this on one character go through `sortMarks` first. */
const MANY_MARKS_BYTES = 512;
/** The bits that are clear in four bytes of ASCII. */
const HIGH_BITS = 0x80808080 | 0;

const tables: Partial<Record<NormalForm, Uint8Array>> = {};

/** The `Stability` of each code point. */
export function stabilityTable(form: NormalForm): Uint8Array {
  tables[form] ??= fillRuns(new Uint8Array(CODE_POINTS), RUNS[form]);
  return tables[form];
}

/** What normalizing changes in valid UTF-8, from left to right. */
export function* changedRanges(bytes: Uint8Array, form: NormalForm): Generator<ChangedRange> {
  const table = stabilityTable(form);
  for (let at = nextUnstable(bytes, 0, form); at < bytes.length; ) {
    const start = rangeStart(bytes, at, table);
    const { end, hasManyMarks } = rangeEnd(bytes, at, table);
    const text = decodeUtf8(bytes.subarray(start, end));
    const sorted = hasManyMarks ? sortMarks(text, decompositionOf(form)) : text;
    const normal = sorted.normalize(form.toUpperCase());
    if (normal !== text) yield { start, end, text, normal };
    at = nextUnstable(bytes, end, form);
  }
}

export function decompositionOf(form: NormalForm): "NFD" | "NFKD" {
  return form.includes("k") ? "NFKD" : "NFD";
}

/** Normalizes a string. Half a surrogate pair becomes U+FFFD. */
export function normalizeText(text: string, form: NormalForm): string {
  const bytes = encodeUtf8(text);
  let result = "";
  let copied = 0;
  for (const { start, end, normal } of changedRanges(bytes, form)) {
    result += decodeUtf8(bytes.subarray(copied, start)) + normal;
    copied = end;
  }
  return result + decodeUtf8(bytes.subarray(copied));
}

/** The start of the first character from `from` that may not be normal, or `bytes.length`. */
export function nextUnstable(bytes: Uint8Array, from: number, form: NormalForm): number {
  const table = stabilityTable(form);
  const end = bytes.length;
  const view = new DataView(bytes.buffer, bytes.byteOffset, end);
  let markEnd = -1;
  let at = from;
  while (at < end) {
    while (at + 8 <= end && ((view.getInt32(at) | view.getInt32(at + 4)) & HIGH_BITS) === 0)
      at += 8;
    while (at < end && bytes[at] < 0x80) at++;
    while (at < end && bytes[at] >= 0x80) {
      const stability = table[codePointAt(bytes, at)];
      const next = at + charLength(bytes[at]);
      if (stability > Stability.Unassigned) {
        if (stability !== Stability.Reorders || markEnd === at) return at;
        markEnd = next;
      }
      at = next;
    }
  }
  return end;
}

/** Backs up from `unstable` over everything that the character there may interact with. */
function rangeStart(bytes: Uint8Array, unstable: number, table: Uint8Array): number {
  let start = unstable;
  while (start > 0 && table[codePointAt(bytes, start)] >= Stability.Reorders) {
    const previous = charStart(bytes, start - 1);
    if (table[codePointAt(bytes, previous)] === Stability.Unassigned) break;
    start = previous;
  }
  return start;
}

/** A normalization boundary after `unstable`, and whether a long run of marks comes before it. */
function rangeEnd(
  bytes: Uint8Array,
  unstable: number,
  table: Uint8Array,
): { end: number; hasManyMarks: boolean } {
  let lastUnstable = unstable;
  let lastBase = unstable;
  let hasManyMarks = false;
  let end = unstable;
  for (; end < bytes.length; end += charLength(bytes[end])) {
    const stability = table[codePointAt(bytes, end)];
    if (stability === Stability.Unassigned) break;
    if (stability < Stability.Reorders) {
      if (end - lastUnstable > STABLE_BYTES || end - unstable > RANGE_BYTES) break;
      lastBase = end;
    } else if (end - lastBase > MANY_MARKS_BYTES) hasManyMarks = true;
    if (stability !== Stability.Stable) lastUnstable = end;
  }
  return { end, hasManyMarks };
}
