import type { ReadSettings } from "../documents/options.ts";
import type { Notice } from "../files/notice.ts";
import { type Apply, type Documents, fieldOf, keepIf, startOf, textOf } from "./documents.ts";
import { doubtAbout } from "./doubts.ts";
import { isGrouped, isMissing, numberOf } from "./number.ts";
import type { Condition, Literal } from "./parse-condition.ts";
import type { StepOf } from "./step.ts";
import { isCompactTime, timeOf } from "./time.ts";
import { type Expected, unreadable } from "./unreadable.ts";

/** Whether a value passes, or what it should have been for the test to tell. */
type Test = (value: unknown) => boolean | Expected;

export function where({ conditions }: StepOf<"where">, { onError }: ReadSettings): Apply {
  const checks = conditions.map((condition) => {
    const { field, isNegated } = condition;
    const [get, test] = [getterOf(field), testOf(condition)];
    return (documents: Documents, index: number): boolean => {
      const found = get(documents, index);
      for (const value of Array.isArray(found) ? found : [found]) {
        const result = test(value);
        if (result === true) return !isNegated;
        if (result === false) continue;
        if (onError === "fail") throw unreadable(documents.file, field, value, result);
        return false;
      }
      return isNegated;
    };
  });
  const keep = keepIf((documents, index) => checks.every((check) => check(documents, index)));
  const watchers = conditions
    .filter(({ test, field }) => test !== "~" && field[0] !== "$")
    .map(watcherOf);
  return (documents, out) => {
    out.notes.push(...watchers.flatMap((watch) => watch(documents) ?? []));
    return keep(documents, out);
  };
}

/** Looks at each batch until it has a doubt, and then keeps to that one. */
function watcherOf(condition: Condition): (documents: Documents) => Notice | undefined {
  const test = testOf(condition);
  let doubt: Notice | undefined;
  return ({ records = [] }) => {
    if (doubt) return doubt;
    const values = new Set(records.flatMap((record) => fieldOf(record, condition.field)));
    const texts = [...values].filter((value) => typeof value === "string");
    doubt = doubtAbout(condition, texts, (value) => test(value) === true);
    return doubt;
  };
}

function getterOf(field: string): (documents: Documents, index: number) => unknown {
  if (field === "$text") return textOf;
  if (field === "$bytes")
    return (documents, index) => documents.ends[index] - startOf(documents, index);
  if (field === "$path") return ({ file }) => file.path;
  return ({ records }, index) => fieldOf(records?.[index], field);
}

const ORDERS = {
  "<": (sign: number) => sign < 0,
  "<=": (sign: number) => sign <= 0,
  ">": (sign: number) => sign > 0,
  ">=": (sign: number) => sign >= 0,
};

function testOf(condition: Condition): Test {
  if (condition.test === "in") return isAnyOf(condition.values);
  if (condition.test === "~") {
    const regex = new RegExp(condition.regex, condition.flags);
    return (value) =>
      value instanceof Date
        ? regex.test(value.toJSON())
        : value !== undefined && typeof value !== "object" && regex.test(String(value));
  }
  const [compare, holds] = [comparerTo(condition.value), ORDERS[condition.test]];
  return (value) => {
    const sign = compare(value);
    if (typeof sign === "number") return holds(sign);
    return !isMissing(value) && sign;
  };
}

/** A table holds as text what JSON holds as a number or a boolean, and both must choose alike. */
function isAnyOf(literals: Literal[]): Test {
  const texts = new Set(literals.map(({ text }) => text));
  const bare = literals.flatMap(({ text, isQuoted }) => (isQuoted ? [] : [text]));
  const numbers = new Set(bare.map(numberOf).filter((number) => !Number.isNaN(number)));
  const times = new Set(literals.map(({ text }) => timeOf(text)));
  const areDates = bare.length === literals.length && bare.every(isDate);
  const truths = new Set(bare.map((text) => text.toLowerCase()).filter(isTruth));
  const takesNull = bare.includes("null");
  return (value) => {
    if (value === null || value === undefined) return takesNull;
    if (value instanceof Date) return times.has(value.getTime());
    if (typeof value === "string" && texts.has(value)) return true;
    if (truths.size > 0 && truths.has(truthOf(value))) return true;
    if (areDates && !isMissing(value)) {
      const time = timeOf(value);
      return Number.isNaN(time) ? /\d/.test(String(value)) && "time" : times.has(time);
    }
    if (numbers.size === 0) return false;
    return (
      numbers.has(numberOf(value)) || (typeof value === "string" && isGrouped(value) && "number")
    );
  };
}

const isDate = (text: string): boolean => /^\d{4}-\d\d-/.test(text) && !Number.isNaN(timeOf(text));

const isTruth = (text: string): boolean => text === "true" || text === "false";

/** SQLite has only 1 and 0. */
function truthOf(value: unknown): string {
  if (typeof value === "object") return "";
  const text = String(value).toLowerCase();
  return text === "1" ? "true" : text === "0" ? "false" : text;
}

/** Negative if a value is below the literal. If the two cannot be compared, what it should be. */
function comparerTo({ text, isQuoted }: Literal): (value: unknown) => number | Expected {
  const number = isQuoted ? Number.NaN : numberOf(text);
  const time = timeOf(text);
  const expected: Expected = Number.isNaN(number) ? "time" : "number";
  const isText = isQuoted || (Number.isNaN(number) && Number.isNaN(time));
  // So that 0.5 is not taken for half a second after 1970 began.
  const mayBeTime = expected === "time" || /^\d{4,}$/.test(text);
  // As numbers, 20190101120000 would come after 20240301.
  const isStamp = isCompactTime(text);
  return (value) => {
    if (value instanceof Date) return value.getTime() - time;
    if (isText) return typeof value === "string" ? signOf(value, text) : Number.NaN;
    const areStamps = isStamp && isCompactTime(String(value));
    let sign = areStamps ? timeOf(value) - time : Number.NaN;
    if (Number.isNaN(sign)) sign = signOf(numberOf(value), number);
    if (Number.isNaN(sign) && mayBeTime) sign = timeOf(value) - time;
    return Number.isNaN(sign) ? expected : sign;
  };
}

function signOf<Value extends string | number | bigint>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN;
}
