// A document and its record as one line of JSON Lines.

import { isUtf8 } from "node:buffer";
import { PairmillError } from "@pairmill/core";
import { bufferOf } from "../../../storage/buffer-of.ts";
import { showLocation } from "../../../storage/location.ts";
import { isJoined, knownTextFields, outerKeys } from "../../documents/field-path.ts";
import type { ReadSettings } from "../../documents/options.ts";
import { valueAt } from "../../documents/record-values.ts";
import type { InputFile } from "../../files/input-file.ts";
import { setField } from "../table/records.ts";
import { originalJson } from "./json-record.ts";

/** Lines that keep their records whole, with the text at the field where the first has it. */
export class RecordLines {
  readonly field: string[];

  constructor(
    file: InputFile,
    settings: ReadSettings,
    text: string,
    record?: Record<string, unknown>,
  ) {
    this.field = fieldForText(file, settings, text, record);
  }

  of(file: InputFile, text: string, record?: Record<string, unknown>): string {
    const { field } = this;
    if ((textAt(record, field) ?? text) === text) return documentLine(text, record, field);
    const name = JSON.stringify(field.join("."));
    const message = `the parts keep their text in ${name}, where a record of ${showLocation(file.location)} has something else`;
    const hint = "partition inputs with different text fields separately";
    throw new PairmillError("MISMATCH", message, { hint });
  }
}

/** What a record holds at a field, with text and bytes as a reader would take them. */
function textAt(record: unknown, field: readonly string[]): unknown {
  const value = valueAt(record, field);
  if (value instanceof Uint8Array) return bufferOf(value).toString();
  return typeof value === "string" ? value.toWellFormed() : value;
}

/** Where a file's lines should keep their text. Text that was joined gets a field of its own. */
function fieldForText(
  file: InputFile,
  settings: ReadSettings,
  text: string,
  record: Record<string, unknown> = {},
): string[] {
  const fields = knownTextFields(file, settings);
  if (isJoined(fields)) return [Object.hasOwn(record, "text") ? "joined_text" : "text"];
  if (file.details?.field) return outerKeys(fields[0]);
  // The plan does not know the text field of a pipe.
  return [Object.keys(record).find((key) => textAt(record, [key]) === text) ?? "text"];
}

/**
 * The record with the text at `field`, and a line end. Integers keep all their digits, dates become
 * ISO text, and bytes become text, or base64 if they are not UTF-8.
 */
export function documentLine(
  text: string,
  record: Record<string, unknown> | undefined,
  field: string[],
): string {
  const isThere = valueAt(record, field) === text;
  const original = isThere && record && originalJson.get(record);
  // In valid JSON a line end can only be white space.
  if (original) return `${original.trim().replace(/[\r\n]/g, " ")}\n`;
  if (isThere) return `${toJson(record)}\n`;
  const copy = field.length > 1 ? structuredClone(record ?? {}) : { ...record };
  setField(copy, field, text);
  return `${toJson(copy)}\n`;
}

function toJson(value: unknown): string {
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null || value instanceof Date) {
    return JSON.stringify(value ?? null);
  }
  if (value instanceof Uint8Array) {
    return JSON.stringify(bufferOf(value).toString(isUtf8(value) ? "utf8" : "base64"));
  }
  if (Array.isArray(value)) return `[${value.map(toJson).join(",")}]`;
  return `{${Object.entries(value)
    .map(([key, inner]) => `${JSON.stringify(key)}:${toJson(inner)}`)
    .join(",")}}`;
}
