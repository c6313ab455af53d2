import { encodingOf } from "../text/encoding.ts";

const OBJECT = /^\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:/;
const ARRAY = /^\s*\[\s*\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\})/;
/** A first line that ends in the midst of a value, or records that end in a bare `\r`. */
const SPREAD_OUT = /^\s*[^\r\n]*(?:[{[,][ \t]*\r?\n|\r[^\n])/;

/** Which kind of JSON a file's start shows, if any. */
export function jsonLayout(head: Uint8Array): "lines" | "spread" | undefined {
  const start = new TextDecoder(encodingOf(head, { encoding: null }).encoding).decode(head);
  if (!/^\s*[[{]/.test(start)) return undefined;
  if (ARRAY.test(start)) return "spread";
  if (!OBJECT.test(start)) return undefined;
  return SPREAD_OUT.test(start.trimStart()) ? "spread" : "lines";
}
