import { isUtf8 } from "node:buffer";

/**
 * A record as JSON, with what a table can hold beyond it: a 64-bit integer keeps all its digits,
 * a time is ISO text, and bytes are their text, or else Base64.
 */
export function recordJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null || value instanceof Date) {
    return JSON.stringify(value) ?? "null";
  }
  if (value instanceof Uint8Array) {
    return JSON.stringify(Buffer.from(value).toString(isUtf8(value) ? "utf8" : "base64"));
  }
  if (Symbol.iterator in value)
    return `[${Array.from(value as Iterable<unknown>, recordJson).join(",")}]`;
  const members = Object.entries(value).map(
    ([key, inner]) => `${JSON.stringify(key)}:${recordJson(inner)}`,
  );
  return `{${members.join(",")}}`;
}
