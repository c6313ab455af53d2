import { PairmillError } from "@pairmill/core";
import { type FieldPath, isInList, nameOfPath, outerKeys } from "../documents/field-path.ts";
import type { Field } from "../documents/reader.ts";
import { listNames, showName } from "../files/show-names.ts";

/** What public corpora call their text, when they do not call it `text`. */
const USUAL_NAME =
  /^(contents?|raw_content|raw_text|full_text|body|selftext|story|document|article|code|sentence)$/i;
/** The turns of a chat, in the layouts of OpenAI, ShareGPT and LMSYS. */
const CHAT_NAME = /^(messages|conversations?)\[\]\.(content|content\[\]\.text|value|text)$/i;
/** Strings that describe a record. One of these is not taken for text just because it is alone. */
const LABEL_NAME =
  /(^|[_.\s-])(id|uuid|key|url|uri|hash|sha\d*|path|source|lang|language|label|date|time(stamp)?|version)$/i;

/** No text field could be chosen among these. */
export class FieldError extends PairmillError {
  constructor(
    problem: string,
    readonly fields: Field[],
    hint: string = hintAt(fields.filter((field) => field.holdsText)),
  ) {
    super("UNKNOWN_FIELD", `${problem}\n  fields here: ${listFields(fields)}`, { hint });
  }
}

/**
 * The fields that `wanted` names or, if it names none, the field that is detected. `place` starts
 * the message that lists the fields if there is no such field.
 */
export function chooseTextFields<F extends Field>(
  fields: F[],
  wanted: string[],
  place: string,
): F[] {
  const texts = fields.filter((field) => field.holdsText);
  if (wanted.length === 0) {
    const choice = detectTextField(texts);
    if (choice) return [choice];
    const problem =
      texts.length > 0 ? "cannot tell which field is the text" : "no field holds text";
    throw new FieldError(`${place}: ${problem}`, fields);
  }
  return wanted.map((name) => {
    const field = findField(fields, name);
    if (field?.holdsText) return field;
    const problem = field
      ? `the field ${showName(name)} is not text`
      : `no field ${showName(name)}`;
    const inside = texts.filter((each) =>
      folded(nameOfField(each)).startsWith(`${folded(name)}[]`),
    );
    throw new FieldError(
      `${place}: ${problem}`,
      fields,
      hintAt(inside.length > 0 ? inside : texts),
    );
  });
}

/** By its exact name, or else by the one name that differs in case and outer spaces. */
export function findField<F extends Field>(fields: F[], name: string): F | undefined {
  const exact = fields.find((field) => nameOfField(field) === name);
  return exact ?? only(fields.filter((field) => folded(nameOfField(field)) === folded(name)));
}

/** Whether a name says by itself that its field is the text. */
export function isUsualName(name: string): boolean {
  return folded(name) === "text" || USUAL_NAME.test(name.trim()) || CHAT_NAME.test(name);
}

/** Undefined if two fields are as likely. A list competes, but only a chat's is ever chosen. */
export function detectTextField<F extends Field>(texts: F[]): F | undefined {
  const named = findField(texts, "text");
  if (named) return named;
  const usual = texts.filter((field) => isUsualName(nameOfField(field).replace(/\[\]$/, "")));
  const unlabelled = texts.filter((field) => !LABEL_NAME.test(nameOfField(field)));
  const choice = only(usual.length > 0 ? usual : unlabelled);
  return choice && (!isInList(choice.path) || CHAT_NAME.test(nameOfField(choice)))
    ? choice
    : undefined;
}

export function nameOfField({ path }: Field): string {
  return nameOfPath(path);
}

function hintAt(texts: Field[]): string {
  if (texts.length === 0) return 'leave the file out, or pass `format: "text"` to read it as it is';
  const choice = detectTextField(texts) ?? only(texts);
  if (!choice && findField(texts, "blob_id") && findField(texts, "src_encoding")) {
    return "like The Stack 2, this holds only the ids of files; download their contents, and train on those";
  }
  return choice
    ? `pass \`field: ${JSON.stringify(nameOfField(choice))}\``
    : `pass \`field\` with one or more of ${listFields(texts)}`;
}

/** A list is left out where the texts in it are listed. */
export function listFields(fields: Field[]): string {
  const inLists = fields.filter(({ path }) => isInList(path));
  const lists = new Set(inLists.map(({ path }) => nameOfPath(outerKeys(path))));
  const shown = fields.filter((field) => field.holdsText || !lists.has(nameOfField(field)));
  return listNames(shown.map(nameOfField));
}

export function pathsOf(fields: Field[]): FieldPath[] {
  return fields.map(({ path }) => path);
}

export function folded(name: string): string {
  return name.trim().normalize().toLowerCase();
}

function only<F extends Field>(fields: F[]): F | undefined {
  return fields.length === 1 ? fields[0] : undefined;
}
