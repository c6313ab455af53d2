import type { PairmillError } from "@pairmill/core";
import { invalidOption, messageOf } from "@pairmill/core/internal";
import { showName } from "../files/show-names.ts";
import { isGrouped, numberOf } from "./number.ts";
import { timeOf } from "./time.ts";

/** A value in a condition. A bare one may also stand for a number, a time, true, false or null. */
export interface Literal {
  text: string;
  isQuoted: boolean;
}

/** A parsed `FIELD OPERATOR VALUE`. */
export type Condition = { field: string; isNegated: boolean } & (
  | { test: "in"; values: Literal[] }
  | { test: "<" | "<=" | ">" | ">="; value: Literal }
  | { test: "~"; regex: string; flags: string }
);

const QUOTED = String.raw`"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'`;
const CONDITION = new RegExp(
  String.raw`^\s*(${QUOTED}|[^\s=!<>~"'()]+)(?:\s*(=~|!~|==|!=|<=|>=|[=<>~])|\s+((?:not\s+)?in)\b)\s*(.*?)\s*$`,
  "si",
);
const ITEM = new RegExp(String.raw`\s*(${QUOTED}|[^,"'\s][^,]*?)\s*(?:,|$)`, "sy");
const WHOLE_REGEX = /^\/(?:[^/\\]|\\.)*\/[imsu]*$/s;
const WHOLE_QUOTED = new RegExp(`^(?:${QUOTED})$`, "s");
/** Taken as text, a second condition would match nothing and say nothing. */
const JOINED = /\s(?:and|or)\s|&&|\|\||[,;&|]\s+[\w.$]+\s*[=!<>~]/i;
/** A regex may hold `and` too, so there it takes a whole second condition to tell. */
const SECOND_CONDITION =
  /(?:\s(?:and|or)\s|&&|\|\||[,;&|]\s)\s*(?:not\s+)?["'(]?[\w.$]+["']?(?:\s*[=!<>~]|\s+(?:not\s+)?in\s)/i;
const EXAMPLES =
  "write FIELD OPERATOR VALUE, as in 'score >= 0.9', 'lang in en, fr' or 'url ~ /wiki/i'";
const QUOTE_IT = "give each condition its own `where`, and put text like this in double quotes";
const ONE_REGEX = "give each condition its own `where`, and put a regex like this between slashes";
const PLAIN_VALUES = "write 1234.5 or 2024-03-01, or put it in double quotes to compare it as text";

export function parseCondition(text: string): Condition {
  const refuse = (problem: string, hint = EXAMPLES): PairmillError =>
    invalidOption(`\`where\` ${showName(String(text))} ${problem}`, hint, "where");
  const literal = (raw: string): Literal => {
    if (WHOLE_QUOTED.test(raw)) return { text: unquote(raw), isQuoted: true };
    if (JOINED.test(raw) || /^["'=<>~]/.test(raw)) throw refuse("has no single value", QUOTE_IT);
    return { text: raw, isQuoted: false };
  };

  const match = typeof text === "string" ? CONDITION.exec(text) : null;
  if (!match) throw refuse("is not a condition");
  const [, name, symbol, word, rest] = match;
  if (rest === "") throw refuse("has no value", 'for the empty text, write ""');
  const operator = symbol ?? (word.length > 2 ? "not in" : "in");
  const subject = {
    field: WHOLE_QUOTED.test(name) ? unquote(name) : name,
    isNegated: /^(!|not)/.test(operator),
  };

  if (operator.endsWith("~")) {
    const slashed = /^\/(.*)\/([ims]*)u?$/s.exec(rest);
    const isWhole = WHOLE_REGEX.test(rest) || WHOLE_QUOTED.test(rest);
    if (!isWhole && (SECOND_CONDITION.test(rest) || (/^[/"']/.test(rest) && JOINED.test(rest)))) {
      throw refuse("has no single regex", ONE_REGEX);
    }
    if (/^\/.*\/[ims]*g[imsu]*$/s.test(rest)) throw refuse("has the flag g", "leave it out");
    const regex = slashed?.[1] ?? (WHOLE_QUOTED.test(rest) ? rest.slice(1, -1) : rest);
    return { ...subject, test: "~", regex, flags: checkedFlags("where", regex, slashed?.[2]) };
  }
  if (operator === "<" || operator === "<=" || operator === ">" || operator === ">=") {
    const value = literal(rest);
    // Compared as text, 1,000 and 01/03/2024 would give some answer, and a wrong one.
    const isKnown = !Number.isNaN(numberOf(rest)) || !Number.isNaN(timeOf(rest));
    if (!isKnown && /^[-+−$€£]?[.,]?\d|^[a-z]{3,9}\.? \d/i.test(rest)) {
      throw refuse("has no plain number or ISO date", PLAIN_VALUES);
    }
    return { ...subject, test: operator, value };
  }
  if (symbol && isGrouped(rest)) throw refuse("has no plain number", PLAIN_VALUES);
  if (symbol) return { ...subject, test: "in", values: [literal(rest)] };

  const list = /^(?:\[.*\]|\(.*\)|\{.*\})$/s.test(rest) ? rest.slice(1, -1).trim() : rest;
  const values: Literal[] = [];
  ITEM.lastIndex = 0;
  do {
    const item = ITEM.exec(list);
    if (!item) throw refuse("has no list of values");
    values.push(literal(item[1]));
  } while (ITEM.lastIndex < list.length);
  return { ...subject, test: "in", values };
}

function unquote(quoted: string): string {
  return quoted.slice(1, -1).replace(/\\(["'\\])/g, "$1");
}

/** Unicode mode, unless the regex is only valid without it, as one with `\-` is. */
export function checkedFlags(option: string, regex: string, flags = ""): string {
  let failure: unknown;
  for (const tried of [`${flags}u`, flags]) {
    try {
      if (tried.endsWith("u") || !/\\p\{/i.test(regex)) return new RegExp(regex, tried).flags;
    } catch (error) {
      failure ??= error;
    }
  }
  throw invalidOption(
    `\`${option}\`: ${messageOf(failure)}`,
    "write a JavaScript regular expression; its flags go after it, as in /wiki/i",
    option,
  );
}
