import { isUtf8 } from "node:buffer";
import { PairmillError } from "@pairmill/core";
import { formatCount, isContinuation } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { HEAD_BYTES } from "../../bytes/head.ts";
import type { ReadSettings } from "../../documents/options.ts";
import { scanLines } from "../../kernel/find-byte.ts";
import { encodingOf, type TextEncoding } from "./encoding.ts";

/** UTF-16 of most alphabets is also valid UTF-8, in which every other byte is below a tab. */
// biome-ignore lint/suspicious/noControlCharactersInRegex: they are what it looks for.
const WIDE_CHARACTER = /[^\0][\0-\x08]/g;
const UTF32_MARK = /^(\xff\xfe\0\0|\0\0\xfe\xff)/;

/** The file's encoding. A file that does not start as text in it is refused before the long work. */
export function checkedEncoding(
  head: Uint8Array,
  location: string,
  settings: ReadSettings,
): TextEncoding {
  const found = encodingOf(head, settings);
  const start = Buffer.from(head).toString("latin1");
  const name = showLocation(location);
  if (UTF32_MARK.test(start) && !settings.encoding?.startsWith("utf-16")) {
    const hint = "convert it with `iconv -f UTF-32 -t UTF-8`";
    throw new PairmillError("UNSUPPORTED", `${name} is in UTF-32`, { hint });
  }
  const wide = head.includes(0) ? (start.match(WIDE_CHARACTER)?.length ?? 0) : 0;
  if (found.bomBytes === 0 && settings.encoding === null && wide > Math.max(3, head.length / 3)) {
    throw new PairmillError("INVALID_TEXT", `${name} looks like UTF-16 without a byte-order mark`, {
      hint: 'pass `encoding: "utf-16le"` or `encoding: "utf-16be"`; if it is UTF-8 after all, pass `encoding: "utf-8"`',
    });
  }
  if (settings.format === null && isBinary(head, settings)) {
    throw new PairmillError("INVALID_TEXT", `${name} is binary, not text`, {
      hint: 'leave it out, with a glob such as \'data/**/*.txt\'; to read it anyway, pass `format: "text"` with `onError: "skip"` or `onError: "replace"`',
    });
  }
  const bad = found.encoding === "utf-8" && settings.onError === "fail" ? badByteOfHead(head) : -1;
  if (bad < 0) return found;
  throw invalidText(location, "utf-8", scanLines(head, 0, bad) + 1, [bad, head[bad]]);
}

/** A tenth of compressed or random bytes are control characters that text has no use for. */
export function isBinary(head: Uint8Array, settings: ReadSettings): boolean {
  const { encoding, bomBytes } = encodingOf(head, settings);
  if (bomBytes > 0 || encoding.startsWith("utf-16") || badByteOfHead(head) < 0) return false;
  const controls = head.filter((byte) => byte < 0x09 || (byte > 0x0d && byte < 0x1b));
  return controls.length >= Math.max(3, head.length / 32);
}

/** The offset of the first byte that is not UTF-8, or -1. */
export function firstBadByte(bytes: Uint8Array): number {
  if (isUtf8(bytes)) return -1;
  const repaired = Buffer.from(Buffer.from(bytes).toString());
  let at = repaired.findIndex((byte, i) => byte !== bytes[i]);
  // The bad bytes may begin as U+FFFD does.
  while (isContinuation(repaired[at])) at--;
  return at;
}

/** The head may end in the middle of a character. */
function badByteOfHead(head: Uint8Array): number {
  const at = firstBadByte(head);
  return head.length >= HEAD_BYTES && at >= head.length - 3 ? -1 : at;
}

/** The line is unknown far into a huge file, and the byte means nothing in converted text. */
export function invalidText(
  location: string,
  encoding: string,
  line: number | undefined,
  [offset, byte]: [offset: number, byte: number],
): PairmillError {
  const place = showLocation(location) + (line === undefined ? "" : `, line ${formatCount(line)}`);
  const problem =
    encoding === "utf-8"
      ? `, byte ${formatCount(offset)}: 0x${byte.toString(16).toUpperCase()} is not valid UTF-8`
      : `: some bytes are not valid ${encoding.toUpperCase()}`;
  const example = encoding === "utf-8" ? ", such as windows-1252" : "";
  return new PairmillError("INVALID_TEXT", place + problem, {
    hint: `pass the file's \`encoding\`${example}; or \`onError: "skip"\` to drop bad lines, or \`onError: "replace"\` to put U+FFFD for bad bytes`,
  });
}
