// Users' text, made safe for a terminal.
import { isUtf8 } from "node:buffer";
import { join } from "node:path";

/** What a terminal would act on, or use to reorder a line. Tabs and line feeds only lay text out. */
const CONTROLS = /(?![\t\n])[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu;

export function escapeControls(text: string): string {
  return text.replace(CONTROLS, (char) => `\\u${hex(char.charCodeAt(0), 4)}`);
}

/** JSON itself leaves DEL and the C1 controls as they are. */
export function jsonText(value: unknown): string {
  return escapeControls(JSON.stringify(value));
}

/** A token's text in quotes. A byte that is only part of a character is shown as `\xe2`. */
export function quoteBytes(bytes: Uint8Array): string {
  let text = "";
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at];
    const char = bytes.subarray(at, at + (lead < 0xc0 ? 1 : lead < 0xe0 ? 2 : lead < 0xf0 ? 3 : 4));
    const isWhole = isUtf8(char);
    text += isWhole ? jsonText(Buffer.from(char).toString()).slice(1, -1) : `\\x${hex(lead, 2)}`;
    at += isWhole ? char.length : 1;
  }
  return `"${text}"`;
}

/** A location, from the current folder if it is below it. */
export function showPath(location: string): string {
  const here = join(process.cwd(), "/");
  return location.startsWith(here) ? location.slice(here.length) : location;
}

function hex(value: number, digits: number): string {
  return value.toString(16).padStart(digits, "0");
}
