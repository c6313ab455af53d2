import { showLocation } from "../../../storage/location.ts";
import type { Field } from "../../documents/reader.ts";
import { isObject, valueAt } from "../../documents/record-values.ts";
import {
  chooseTextField,
  detectTextField,
  findField,
  isUsualName,
  nameOfField,
} from "../text-field.ts";

const MAX_DEPTH = 8;
const MAX_FIELDS = 10_000;

/** The fields that some records have. One holds text if it is a string in any of them. */
function fieldsOf(records: unknown[]): Field[] {
  const fields = new Map<string, Field>();
  const visit = (object: Record<string, unknown>, above: string[]): void => {
    for (const [key, value] of Object.entries(object)) {
      const path = [...above, key];
      if (isObject(value) && path.length < MAX_DEPTH) {
        visit(value, path);
        continue;
      }
      const id = above.length === 0 ? `.${key}` : JSON.stringify(path);
      const field = fields.get(id) ?? { path, holdsText: false };
      field.holdsText ||= typeof value === "string";
      if (fields.size < MAX_FIELDS) fields.set(id, field);
    }
  };
  for (const record of records) if (isObject(record)) visit(record, []);
  return [...fields.values()];
}

/** The text field of a file's first records, or undefined if more of them should be seen. */
export function textFieldOf(
  records: unknown[],
  wanted: string | null,
  location: string,
  isEnough: boolean,
): string[] | undefined {
  const fields = fieldsOf(records);
  // With no good record at all, reading will tell what is wrong with the first.
  if (!records.some(isObject)) {
    return isEnough && records.length > 0 ? [wanted ?? "text"] : undefined;
  }
  const texts = fields.filter((field) => field.holdsText);
  const choice = wanted === null ? detectTextField(texts) : findField(texts, wanted);
  if (choice && (wanted !== null || isUsualName(nameOfField(choice)))) return choice.path;
  if (!isEnough) return undefined;
  // A file may start with any number of records whose text is null.
  const named = findField(fields, wanted ?? "text");
  if (named && records.every((record) => (valueAt(record, named.path) ?? null) === null)) {
    return named.path;
  }
  return chooseTextField(fields, wanted, showLocation(location));
}

/** Undefined for what is not JSON. */
export function parseOrSkip(bytes: Buffer): unknown {
  try {
    return JSON.parse(bytes.toString());
  } catch {
    return undefined;
  }
}
