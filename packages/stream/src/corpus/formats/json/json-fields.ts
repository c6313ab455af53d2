import { showLocation } from "../../../storage/location.ts";
import {
  EACH,
  type FieldPath,
  isInList,
  outerKeys,
  pathOfName,
} from "../../documents/field-path.ts";
import type { Field } from "../../documents/reader.ts";
import { isObject, valueAt } from "../../documents/record-values.ts";
import {
  chooseTextFields,
  detectTextField,
  FieldError,
  findField,
  isUsualName,
  nameOfField,
  pathsOf,
} from "../text-field.ts";
import { withoutParts } from "./json-texts.ts";

const MAX_DEPTH = 8;
const MAX_FIELDS = 10_000;

/** The start of a file, from which its text fields are chosen. */
export interface JsonSample {
  location: string;
  /** Undefined stands for one that is not JSON. */
  records: unknown[];
  /** Whether no longer sample will come. */
  isEnough: boolean;
  /** Whether the file is one object, which nothing declares to be a record. */
  isLoneObject: boolean;
}

/**
 * The fields that some records have. One holds text if it is a string in any of them. Of what lies
 * in lists, only texts are given.
 */
export function fieldsOf(records: unknown[]): Field[] {
  const fields = new Map<string, Field>();
  const visit = (value: unknown, path: FieldPath): void => {
    const goesOn = path.length < MAX_DEPTH;
    // A table's record may also hold dates and bytes.
    if (goesOn && isObject(value) && Object.getPrototypeOf(value) === Object.prototype) {
      for (const [key, inner] of Object.entries(value)) visit(inner, [...path, key]);
      return;
    }
    const holdsText = typeof value === "string";
    if (holdsText || !isInList(path)) {
      const id = JSON.stringify(withoutParts(path));
      const field = fields.get(id) ?? { path, holdsText };
      field.holdsText ||= holdsText;
      if (fields.size < MAX_FIELDS) fields.set(id, field);
    }
    if (goesOn && Array.isArray(value)) {
      const inside = [...path, EACH];
      for (const element of value) visit(element, inside);
    }
  };
  for (const record of records) if (isObject(record)) visit(record, []);
  return [...fields.values()];
}

/** The text fields of a file's first records, or undefined if more of them should be seen. */
export function textFieldsIn(sample: JsonSample, wanted: string[]): FieldPath[] | undefined {
  const { records, isEnough } = sample;
  const names = wanted.length > 0 ? wanted : ["text"];
  // With no good record at all, reading will tell what is wrong with the first.
  if (!records.some(isObject)) {
    return isEnough && records.length > 0 ? names.map((name) => [name]) : undefined;
  }
  const fields = fieldsOf(records).flatMap((field) => withOtherSpelling(field, wanted));
  const texts = fields.filter((field) => field.holdsText);
  const detected = wanted.length === 0 ? detectTextField(texts) : undefined;
  if (detected && isUsualName(nameOfField(detected))) return [detected.path];
  const paths = names.map(
    (name) => findField(texts, name)?.path ?? (isEnough && vacantPath(name, fields, records)),
  );
  if (paths.every((path) => Array.isArray(path))) return paths;
  if (!isEnough) return undefined;
  const place = showLocation(sample.location);
  if (detected && sample.isLoneObject) throw mayBeNoRecord(place, detected, fields);
  // This detects a field, or says why the first of these cannot be read.
  const missing = wanted.filter((_, i) => !paths[i]);
  return pathsOf(chooseTextFields(fields, missing, place));
}

/** A turn's content is one field, which may be asked for with or without its parts. */
function withOtherSpelling(field: Field, wanted: string[]): Field[] {
  const nameWithoutParts = (path: FieldPath): string => JSON.stringify(withoutParts(path));
  const others = wanted.map(pathOfName).filter((path) => {
    return (
      path.length !== field.path.length && nameWithoutParts(path) === nameWithoutParts(field.path)
    );
  });
  return [field, ...others.map((path) => ({ ...field, path }))];
}

/** A file may start with any number of records whose text is null, or whose list is empty. */
function vacantPath(name: string, fields: Field[], records: unknown[]): FieldPath | undefined {
  const path = pathOfName(name);
  const outer = outerKeys(path);
  const field = findField(fields, isInList(path) ? outer.join(".") : name);
  const isVacant = (value: unknown): boolean =>
    (value ?? null) === null || (isInList(path) && Array.isArray(value) && value.length === 0);
  if (!field || !records.every((record) => isVacant(valueAt(record, outerKeys(field.path))))) {
    return undefined;
  }
  return [...field.path, ...path.slice(outer.length)];
}

function mayBeNoRecord(place: string, only: Field, fields: Field[]): FieldError {
  const problem = `${place} is one JSON object, which may be a record or a file of settings`;
  const hint = `pass \`field: ${JSON.stringify(nameOfField(only))}\` to read that string, or \`format: "text"\` to read the whole file`;
  return new FieldError(problem, fields, hint);
}
