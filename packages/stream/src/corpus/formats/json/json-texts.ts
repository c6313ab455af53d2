import { EACH, type FieldPath, isInList, nameOfPath } from "../../documents/field-path.ts";
import { isObject, kindOf } from "../../documents/record-values.ts";
import { showName } from "../../files/show-names.ts";

/** In OpenAI's layout, a turn's `content` is a string or a list of parts, each with its `text`. */
const PARTS: FieldPath = [EACH, "text"];

/** `messages[].content` for `messages[].content[].text`. Any other path stays. */
export function withoutParts(path: FieldPath): FieldPath {
  const turn = path.slice(0, -PARTS.length);
  return path.at(-1) === "text" && path.at(-2) === EACH && isContent(turn) ? turn : path;
}

function isContent(path: FieldPath): boolean {
  return path.at(-1) === "content" && path.at(-2) === EACH;
}

/**
 * The values at a record's text fields, in the order of the fields and then of the lists. A record
 * whose lists are not as the paths say gives the problem instead.
 */
export function valuesAt(record: unknown, fields: FieldPath[]): unknown[] | { problem: string } {
  const values: unknown[] = [];
  let problem: string | undefined;
  function visit(value: unknown, path: FieldPath, depth: number): void {
    if (value === null || value === undefined) return;
    const step = path[depth];
    if (step === undefined) {
      if (Array.isArray(value) && isContent(path)) visit(value, [...path, ...PARTS], depth);
      else values.push(value);
    } else if (step === EACH && Array.isArray(value)) {
      for (const element of value) visit(element, path, depth + 1);
    } else if (step !== EACH && isObject(value)) {
      if (Object.hasOwn(value, step)) visit(value[step], path, depth + 1);
    } else if (isInList(path.slice(0, depth + 1))) {
      const name = showName(nameOfPath(path.slice(0, depth)));
      problem ??= `the field ${name} is ${kindOf(value)}, not ${step === EACH ? "a list" : "an object"}`;
    }
  }
  for (const path of fields) visit(record, withoutParts(path), 0);
  return problem === undefined ? values : { problem };
}
