import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { Field } from "../../documents/reader.ts";
import { isObject } from "../../documents/record-values.ts";
import { folded, nameOfField } from "../text-field.ts";
import { NullAt } from "./table.ts";

/** Whether a column is a wanted field, lies inside one, or holds one. */
export function isWanted(column: Field, { fields }: ReadNeeds): boolean {
  if (fields === "all") return true;
  const name = `${folded(nameOfField(column))}.`;
  const wanted = fields.map((field) => `${folded(field).replaceAll("[]", ".")}.`);
  return wanted.some((field) => field.startsWith(name) || name.startsWith(field));
}

/** Puts a column's value in its place in a record. */
export function setField(record: Record<string, unknown>, path: string[], value: unknown): void {
  const last = (value instanceof NullAt ? value.depth : path.length) - 1;
  let parent = record;
  for (let depth = 0; depth < last; depth++) {
    if (!Object.hasOwn(parent, path[depth])) setKey(parent, path[depth], {});
    const inner = parent[path[depth]];
    // Another column of this struct has said that it is null.
    if (inner === null) return;
    parent = inner as Record<string, unknown>;
  }
  setKey(parent, path[last], value instanceof NullAt ? null : plain(value));
}

/** As JSON would give it, but for dates, bytes, and the integers that a number cannot hold. */
function plain(value: unknown): unknown {
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "object" || value === null) return value ?? null;
  if (value instanceof Date || value instanceof Uint8Array) return value;
  if (!isObject(value) || ArrayBuffer.isView(value)) return Array.from(value as unknown[], plain);
  const entries = value instanceof Map ? [...value] : Object.entries(value);
  return Object.fromEntries(entries.map(([key, inner]) => [key, plain(inner)]));
}

function setKey(object: Record<string, unknown>, key: string, value: unknown): void {
  if (key !== "__proto__") object[key] = value;
  else Object.defineProperty(object, key, { value, enumerable: true, writable: true });
}
