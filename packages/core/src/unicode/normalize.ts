import { Stability } from "./kinds.ts";
import { CODE_POINTS, fillRuns } from "./runs.ts";
import { sortMarks } from "./sort-marks.ts";
import { NFC_RUNS, NFKC_RUNS } from "./stability.generated.ts";
import { charLength, charStart, codePointAt, decodeUtf8, encodeUtf8 } from "./utf8.ts";

// Normalization as of Unicode 9, like Hugging Face's. Text is scanned as bytes, and only the
// stretches that may change go to `String.normalize`. They hold no character assigned since, and
// on the others every version of Unicode agrees.

export type NormalForm = "nfc" | "nfkc";

/** A stretch runs on until this many bytes need no change: each call out costs about as much. */
const QUIET_BYTES = 48;
/** Past this size a stretch ends at the first chance, to keep its strings small. */
const STRETCH_BYTES = 1 << 16;
/** More marks than this on one character are a pile, which `sortMarks` takes first. */
const PILE_BYTES = 512;
/** The bits that are clear in four bytes of ASCII. */
const HIGH_BITS = 0x80808080 | 0;

const tables: Partial<Record<NormalForm, Uint8Array>> = {};

/** The `Stability` of each code point. */
export function stabilityTable(form: NormalForm): Uint8Array {
  tables[form] ??= fillRuns(new Uint8Array(CODE_POINTS), form === "nfc" ? NFC_RUNS : NFKC_RUNS);
  return tables[form];
}

/** Normalizes valid UTF-8. Returns `bytes` itself if it is normal already. */
export function normalizeBytes(bytes: Uint8Array, form: NormalForm): Uint8Array {
  const table = stabilityTable(form);
  const pieces: Uint8Array[] = [];
  let copied = 0;
  for (let at = nextDoubt(bytes, 0, form); at < bytes.length; ) {
    const start = stretchStart(bytes, at, table);
    const { end, hasPile } = stretchEnd(bytes, at, table);
    const text = decodeUtf8(bytes.subarray(start, end));
    const normal = (hasPile ? sortMarks(text, form === "nfc" ? "NFD" : "NFKD") : text).normalize(
      form.toUpperCase(),
    );
    if (normal !== text) {
      pieces.push(bytes.subarray(copied, start), encodeUtf8(normal));
      copied = end;
    }
    at = nextDoubt(bytes, end, form);
  }
  return pieces.length === 0 ? bytes : concat([...pieces, bytes.subarray(copied)]);
}

/** Normalizes a string. Half a surrogate pair becomes U+FFFD. */
export function normalizeText(text: string, form: NormalForm): string {
  return decodeUtf8(normalizeBytes(encodeUtf8(text), form));
}

/** The start of the first character from `from` that may not be normal, or `bytes.length`. */
export function nextDoubt(bytes: Uint8Array, from: number, form: NormalForm): number {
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

/** Backs up from `doubt` over everything that the character there may interact with. */
function stretchStart(bytes: Uint8Array, doubt: number, table: Uint8Array): number {
  let start = doubt;
  while (start > 0 && table[codePointAt(bytes, start)] >= Stability.Reorders) {
    const previous = charStart(bytes, start - 1);
    if (table[codePointAt(bytes, previous)] === Stability.Unassigned) break;
    start = previous;
  }
  return start;
}

/** A place after `doubt` that normalization cannot reach across, and whether a pile precedes it. */
function stretchEnd(
  bytes: Uint8Array,
  doubt: number,
  table: Uint8Array,
): { end: number; hasPile: boolean } {
  let lastDoubt = doubt;
  let lastBase = doubt;
  let hasPile = false;
  let end = doubt;
  for (; end < bytes.length; end += charLength(bytes[end])) {
    const stability = table[codePointAt(bytes, end)];
    if (stability === Stability.Unassigned) break;
    if (stability < Stability.Reorders) {
      if (end - lastDoubt > QUIET_BYTES || end - doubt > STRETCH_BYTES) break;
      lastBase = end;
    } else if (end - lastBase > PILE_BYTES) hasPile = true;
    if (stability !== Stability.Stable) lastDoubt = end;
  }
  return { end, hasPile };
}

function concat(pieces: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(pieces.reduce((length, piece) => length + piece.length, 0));
  let at = 0;
  for (const piece of pieces) {
    whole.set(piece, at);
    at += piece.length;
  }
  return whole;
}
