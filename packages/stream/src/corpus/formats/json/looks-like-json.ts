const OBJECT = /^\s*\{\s*"(?:[^"\\\n]|\\.)*"\s*:/;
const ARRAY = /^\s*\[\s*\{\s*(?:"(?:[^"\\\n]|\\.)*"\s*:|\})/;
/** A first line that ends in the midst of a value, or records that end in a bare `\r`. */
const SPREAD_OUT = /^\s*[^\r\n]*(?:[{[,][ \t]*\r?\n|\r[^\n])/;

/** Which kind of JSON a file's start shows, if any. */
export function jsonLayout(head: Uint8Array): "lines" | "spread" | undefined {
  const start = decode(head);
  if (!/^\s*[[{]/.test(start)) return undefined;
  if (ARRAY.test(start)) return "spread";
  if (!OBJECT.test(start)) return undefined;
  return SPREAD_OUT.test(start.trimStart()) ? "spread" : "lines";
}

function decode(head: Uint8Array): string {
  const mark = (head[0] << 8) | head[1];
  const encoding = mark === 0xfffe ? "utf-16le" : mark === 0xfeff ? "utf-16be" : "utf-8";
  return new TextDecoder(encoding).decode(head);
}
