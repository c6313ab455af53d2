// Users' text, made safe to show.
import { charLength, validCodePointAt } from "./unicode/utf8.ts";

/** What a terminal would act on, or use to reorder a line. Tabs and line feeds only lay text out. */
const CONTROLS = /(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

/**
 * Makes text safe for a terminal: decoded ids, and messages, which may quote a corpus. Control
 * characters, other than tabs and line feeds, are spelled as `\u001b`.
 */
export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (char) => `\\u${hex(char.charCodeAt(0), 4)}`);
}

/**
 * A token's text in quotes. A byte that is only part of a character is shown as `\xe2`.
 *
 * @example
 * ```ts
 * for (const id of tokenizer.encode("héllo")) console.log(quoteBytes(tokenizer.decodeBytes([id])));
 * ```
 */
export function quoteBytes(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const codePoint = validCodePointAt(bytes, at);
    if (codePoint < 0) text += `\\x${hex(bytes[at++], 2)}`;
    else {
      text += JSON.stringify(String.fromCodePoint(codePoint)).slice(1, -1);
      at += charLength(bytes[at]);
    }
  }
  return `"${escapeControls(text)}"`;
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}
