import { type Apply, type Documents, fieldOf, keepIf, startOf, textOf } from "./documents.ts";
import type { Condition, Literal } from "./parse-condition.ts";
import type { StepOf } from "./step.ts";
import { timeOf } from "./time.ts";

type Test = (value: unknown) => boolean;

const NUMBER = /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i;
const LONG_INTEGER = /^-?\d{16,}$/;

export function where({ conditions }: StepOf<"where">): Apply {
  const checks = conditions.map((condition) => {
    const [get, test] = [getterOf(condition.field), testOf(condition)];
    return (documents: Documents, index: number): boolean => {
      const value = get(documents, index);
      return (Array.isArray(value) ? value.some(test) : test(value)) !== condition.isNegated;
    };
  });
  return keepIf((documents, index) => checks.every((check) => check(documents, index)));
}

function getterOf(field: string): (documents: Documents, index: number) => unknown {
  if (field === "$text") return textOf;
  if (field === "$bytes")
    return (documents, index) => documents.ends[index] - startOf(documents, index);
  if (field === "$path") return ({ file }) => file.path;
  return ({ records }, index) => fieldOf(records?.[index], field);
}

function testOf(condition: Condition): Test {
  if (condition.test === "in") return isAnyOf(condition.values);
  if (condition.test === "~") {
    const regex = new RegExp(condition.regex, condition.flags);
    return (value) =>
      value instanceof Date
        ? regex.test(value.toJSON())
        : value !== undefined && typeof value !== "object" && regex.test(String(value));
  }
  const sign = comparerTo(condition.value);
  const tests: Record<typeof condition.test, Test> = {
    "<": (value) => sign(value) < 0,
    "<=": (value) => sign(value) <= 0,
    ">": (value) => sign(value) > 0,
    ">=": (value) => sign(value) >= 0,
  };
  return tests[condition.test];
}

/** A table holds as text what JSON holds as a number or a boolean, and both must choose alike. */
function isAnyOf(literals: Literal[]): Test {
  const texts = new Set(literals.map(({ text }) => text));
  const bare = literals.flatMap(({ text, isQuoted }) => (isQuoted ? [] : [text]));
  const numbers = new Set(bare.map(numberOf).filter((number) => !Number.isNaN(number)));
  const times = new Set(literals.map(({ text }) => timeOf(text)));
  const truths = new Set(bare.map((text) => text.toLowerCase()).filter(isTruth));
  const takesNull = bare.includes("null");
  return (value) => {
    if (value === null || value === undefined) return takesNull;
    if (value instanceof Date) return times.has(value.getTime());
    if (typeof value === "string" && texts.has(value)) return true;
    if (truths.size > 0 && truths.has(truthOf(value))) return true;
    return numbers.size > 0 && numbers.has(numberOf(value));
  };
}

const isTruth = (text: string): boolean => text === "true" || text === "false";

/** SQLite has only 1 and 0. */
function truthOf(value: unknown): string {
  if (typeof value === "object") return "";
  const text = String(value).toLowerCase();
  return text === "1" ? "true" : text === "0" ? "false" : text;
}

/** Negative if a value is below the literal, and NaN if they cannot be compared. */
function comparerTo({ text, isQuoted }: Literal): (value: unknown) => number {
  const number = isQuoted ? Number.NaN : numberOf(text);
  const time = timeOf(text);
  return (value) => {
    if (value instanceof Date) return value.getTime() - time;
    if (!Number.isNaN(number)) return signOf(numberOf(value), number);
    if (!isQuoted && !Number.isNaN(time)) return timeOf(value) - time;
    return typeof value === "string" ? signOf(value, text) : Number.NaN;
  };
}

function signOf<Value extends string | number | bigint>(a: Value, b: Value): number {
  return a < b ? -1 : a > b ? 1 : a <= b ? 0 : Number.NaN;
}

/** A bigint only where a number would round it, so that each value has one form. */
function numberOf(value: unknown): number | bigint {
  if (typeof value === "number") return value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "string" || !NUMBER.test(value)) return Number.NaN;
  return LONG_INTEGER.test(value) ? numberOf(BigInt(value)) : Number(value);
}
