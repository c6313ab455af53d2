import { PairmillError } from "@pairmill/core";
import type { Field } from "../documents/reader.ts";
import { listNames, showName } from "../files/show-names.ts";

/** What public corpora call their text, when they do not call it `text`. */
const USUAL_NAME =
  /^(contents?|raw_content|raw_text|full_text|body|selftext|story|document|article|code|sentence)$/i;
/** Strings that describe a record. One of these is not taken for text just because it is alone. */
const LABEL_NAME =
  /(^|[_.\s-])(id|uuid|key|url|uri|hash|sha\d*|path|source|lang|language|label|date|time(stamp)?|version)$/i;

/** No text field could be chosen among these. */
export class FieldError extends PairmillError {
  constructor(
    problem: string,
    readonly fields: Field[],
  ) {
    const hint = hintAt(fields.filter((field) => field.holdsText));
    super("UNKNOWN_FIELD", `${problem}\n  fields here: ${listFields(fields)}`, { hint });
  }
}

/**
 * The path of the field that `wanted` names or, if that is null, of the field that is
 * detected. `place` starts the message that lists the fields if there is no such field.
 */
export function chooseTextField(fields: Field[], wanted: string | null, place: string): string[] {
  const texts = fields.filter((field) => field.holdsText);
  const refuse = (problem: string): PairmillError => new FieldError(`${place}: ${problem}`, fields);
  if (wanted === null) {
    const choice = detectTextField(texts);
    if (choice) return choice.path;
    throw refuse(texts.length > 0 ? "cannot tell which field is the text" : "no field holds text");
  }
  const field = findField(fields, wanted);
  if (field?.holdsText) return field.path;
  throw refuse(
    field ? `the field ${showName(wanted)} is not text` : `no field ${showName(wanted)}`,
  );
}

/** By its exact dotted name, or else by the one name that differs in case and outer spaces. */
export function findField(fields: Field[], name: string): Field | undefined {
  const exact = fields.find((field) => nameOfField(field) === name);
  return exact ?? only(fields.filter((field) => folded(nameOfField(field)) === folded(name)));
}

export function isUsualName(name: string): boolean {
  return folded(name) === "text" || USUAL_NAME.test(name.trim());
}

export function detectTextField(texts: Field[]): Field | undefined {
  const named = findField(texts, "text");
  if (named) return named;
  const usual = texts.filter((field) => USUAL_NAME.test(nameOfField(field).trim()));
  if (usual.length > 0) return only(usual);
  return only(texts.filter((field) => !LABEL_NAME.test(nameOfField(field))));
}

export function nameOfField({ path }: Field): string {
  return path.join(".");
}

function hintAt(texts: Field[]): string {
  if (texts.length === 0) return 'leave the file out, or pass `format: "text"` to read it as it is';
  const choice = detectTextField(texts);
  if (!choice && findField(texts, "blob_id") && findField(texts, "src_encoding")) {
    return "like The Stack 2, this holds only the ids of files; download their contents, and train on those";
  }
  return choice
    ? `pass \`field: ${JSON.stringify(nameOfField(choice))}\``
    : `pass \`field\` with one of ${listFields(texts)}`;
}

export function listFields(fields: Field[]): string {
  return listNames(fields.map(nameOfField));
}

export function folded(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function only(fields: Field[]): Field | undefined {
  return fields.length === 1 ? fields[0] : undefined;
}
