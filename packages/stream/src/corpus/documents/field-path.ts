import type { InputFile } from "../files/input-file.ts";
import type { ReadSettings } from "./options.ts";

/** The step of a path that enters each element of a list. */
export const EACH = null;

/** The steps that lead to a field: `messages[].content` is `["messages", EACH, "content"]`. */
export type FieldPath = (string | typeof EACH)[];

export function nameOfPath(path: FieldPath): string {
  return path.map((step, i) => (step === EACH ? "[]" : i > 0 ? `.${step}` : step)).join("");
}

/** A key may itself hold a dot, so this serves only where a file's own fields are not known. */
export function pathOfName(name: string): FieldPath {
  return (name.match(/\[\]|(?:[^.[]|\[(?!\]))+/g) ?? []).map((step) =>
    step === "[]" ? EACH : step,
  );
}

export function isInList(path: FieldPath): boolean {
  return path.includes(EACH);
}

/** The keys of a path up to its first list. */
export function outerKeys(path: FieldPath): string[] {
  return (isInList(path) ? path.slice(0, path.indexOf(EACH)) : path) as string[];
}

/** Whether a record's text is joined from several values. */
export function isJoined(fields: FieldPath[]): boolean {
  return fields.length > 1 || fields.some(isInList);
}

/** The names of the text fields that the user gave. None means that they are detected. */
export function wantedFields({ field }: Pick<ReadSettings, "field">): string[] {
  return field === null ? [] : [field].flat();
}

/** The text fields that planning found. Text files and pipes have none. */
export function textFieldsOf({ details }: Pick<InputFile, "details">): FieldPath[] {
  return details?.field ? [details.field, ...(details.furtherFields ?? [])] : [];
}

/** As `textFieldsOf`, but a pipe has those that the user gave. */
export function knownTextFields(file: InputFile, settings: ReadSettings): FieldPath[] {
  return file.details?.field ? textFieldsOf(file) : wantedFields(settings).map(pathOfName);
}

/** The reverse of `textFieldsOf`. */
export function fieldDetails([field, ...furtherFields]: FieldPath[]): InputFile["details"] {
  return { ...(field && { field }), ...(furtherFields.length > 0 && { furtherFields }) };
}
