import { Stability } from "./kinds.ts";
import { CODE_POINTS, fillRuns } from "./runs.ts";
import { NFC_RUNS, NFKC_RUNS } from "./stability.generated.ts";
import { charLength, codePointAt, decodeUtf8, encodeUtf8, isContinuation } from "./utf8.ts";

// Normalization as of Unicode 9, like Hugging Face's. Text is scanned as bytes, and only the
// stretches that may change go to `String.normalize`. They hold no character assigned since, and
// on the others every version of Unicode agrees.

export type NormalForm = "nfc" | "nfkc";

/** A stretch runs on until this many bytes need no change: each call out costs about as much. */
const QUIET_BYTES = 48;
/** Past this size a stretch ends at the first chance, to keep its strings small. */
const STRETCH_BYTES = 1 << 16;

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
    const end = stretchEnd(bytes, at, table);
    const text = decodeUtf8(bytes.subarray(start, end));
    const normal = text.normalize(form === "nfc" ? "NFC" : "NFKC");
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
  let markEnd = -1;
  let at = from;
  while (at < end) {
    while (at + 4 <= end && (bytes[at] | bytes[at + 1] | bytes[at + 2] | bytes[at + 3]) < 0x80) {
      at += 4;
    }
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
    let previous = start - 1;
    while (isContinuation(bytes[previous])) previous--;
    if (table[codePointAt(bytes, previous)] === Stability.Unassigned) break;
    start = previous;
  }
  return start;
}

/** A place after `doubt` that normalization cannot reach across. */
function stretchEnd(bytes: Uint8Array, doubt: number, table: Uint8Array): number {
  let lastDoubt = doubt;
  for (let at = doubt; at < bytes.length; at += charLength(bytes[at])) {
    const stability = table[codePointAt(bytes, at)];
    if (stability === Stability.Unassigned) return at;
    const isEnough = at - lastDoubt > QUIET_BYTES || at - doubt > STRETCH_BYTES;
    if (isEnough && stability < Stability.Reorders) return at;
    if (stability !== Stability.Stable) lastDoubt = at;
  }
  return bytes.length;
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
