import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../../storage/location.ts";
import { HEAD_BYTES } from "../../bytes/head.ts";
import type { ReadSettings } from "../../documents/options.ts";
import { scanLines } from "../../kernel/find-byte.ts";
import { findBadBytes } from "./bad-bytes.ts";
import { invalidText } from "./invalid-text.ts";

export interface TextEncoding {
  encoding: string;
  bomBytes: number;
}

/** UTF-32LE's mark starts with UTF-16LE's, so it comes first. */
const BYTE_ORDER_MARKS: [encoding: string, mark: number[]][] = [
  ["utf-8", [0xef, 0xbb, 0xbf]],
  ["utf-32", [0xff, 0xfe, 0, 0]],
  ["utf-32", [0, 0, 0xfe, 0xff]],
  ["utf-16le", [0xff, 0xfe]],
  ["utf-16be", [0xfe, 0xff]],
];

/** Tells a file's encoding from its head, and refuses one that is plainly not text in it. */
export function encodingOf(
  head: Uint8Array,
  location: string,
  settings: ReadSettings,
): TextEncoding {
  const marked = BYTE_ORDER_MARKS.find(
    ([name, mark]) =>
      mark.every((byte, i) => head[i] === byte) &&
      !(name === "utf-32" && settings.encoding?.startsWith("utf-16")),
  );
  const encoding = marked?.[0] ?? settings.encoding ?? "utf-8";
  const found = { encoding, bomBytes: marked?.[1].length ?? 0 };
  if (encoding === "utf-32") {
    throw new PairmillError("UNSUPPORTED", `${showLocation(location)} is in UTF-32`, {
      hint: "convert it with `iconv -f UTF-32 -t UTF-8`",
    });
  }
  if (encoding.startsWith("utf-16")) return found;

  // The head may end in the middle of a character.
  const checked = head.length < HEAD_BYTES ? head.length : head.length - 3;
  const bad = findBadBytes(head).find((at) => at < checked);
  if (!marked && settings.encoding === null) refuseUtf16(head, location, bad !== undefined);
  if (bad === undefined) return found;
  if (settings.format === null) refuseBinary(head, location);
  if (encoding !== "utf-8" || settings.onError !== "fail") return found;
  const byte = { offset: bad, value: head[bad] };
  throw invalidText({ location, encoding, line: scanLines(head, 0, bad) + 1, byte });
}

/**
 * In UTF-16, the high byte of ASCII is NUL, and that of Greek, Cyrillic, Hebrew or Arabic is below
 * a tab. NUL is also an ordinary character, so valid UTF-8 is doubted only on strong evidence.
 */
function refuseUtf16(head: Uint8Array, location: string, hasBadBytes: boolean): void {
  const units = head.length >> 1;
  if (units < 4 || !head.includes(0)) return;
  for (const [high, encoding] of ["utf-16be", "utf-16le"].entries()) {
    const highs = head.filter((_, i) => i % 2 === high);
    const nuls = count(highs, (byte) => byte === 0);
    const lowNuls = count(head, (byte) => byte === 0) - nuls;
    const isAlphabetic = count(highs, (byte) => byte < 0x09) >= 0.8 * units;
    const isLopsided = nuls >= 4 && nuls > 8 * lowNuls;
    if (!isLopsided || !(isAlphabetic || (hasBadBytes && nuls >= units / 50))) continue;
    const message = `${showLocation(location)} looks like UTF-16 without a byte-order mark`;
    throw new PairmillError("INVALID_TEXT", message, {
      hint: `pass --encoding ${encoding}; if it is UTF-8 after all, pass --encoding utf-8`,
    });
  }
}

/** Whether `encodingOf` would refuse it as binary, were its format left to detection. */
export function isBinary(head: Uint8Array, settings: ReadSettings): boolean {
  const isMarked = BYTE_ORDER_MARKS.some(([, mark]) => mark.every((byte, i) => head[i] === byte));
  if (isMarked || settings.encoding?.startsWith("utf-16")) return false;
  return findBadBytes(head).some((at) => at < HEAD_BYTES - 3) && hasManyControls(head);
}

/** A tenth of compressed or random bytes are control characters that text has no use for. */
function hasManyControls(head: Uint8Array): boolean {
  const controls = count(head, (byte) => byte < 0x09 || (byte > 0x0d && byte < 0x1b));
  return controls >= 3 && controls >= head.length / 32;
}

function refuseBinary(head: Uint8Array, location: string): void {
  if (!hasManyControls(head)) return;
  throw new PairmillError("INVALID_TEXT", `${showLocation(location)} is binary, not text`, {
    hint: "leave it out, with a glob such as 'data/**/*.txt'; to read it anyway, pass --format text with --on-error skip or replace",
  });
}

function count(bytes: Uint8Array, test: (byte: number) => boolean): number {
  return bytes.reduce((total, byte) => total + Number(test(byte)), 0);
}
