import type { CharSet } from "./char-set.ts";

/** A regex with its flags, escapes and anchors spelled out. No repeated body can match nothing. */
export type Expression =
  | { type: "char"; set: CharSet }
  | { type: "sequence" | "choice"; parts: Expression[] }
  | { type: "repeat"; body: Expression; min: number; max: number; lazy: boolean }
  | { type: "atomic"; body: Expression }
  | { type: "ahead" | "behind"; body: Expression; negate: boolean };

export function oneOf(set: CharSet): Expression {
  return { type: "char", set };
}

export function sequence(...parts: Expression[]): Expression {
  return parts.length === 1 ? parts[0] : { type: "sequence", parts };
}

/** The first part that leads to a match wins. */
export function choice(...parts: Expression[]): Expression {
  return parts.length === 1 ? parts[0] : { type: "choice", parts };
}

export function ahead(body: Expression, negate = false): Expression {
  return { type: "ahead", body, negate };
}

export function behind(body: Expression, negate = false): Expression {
  return { type: "behind", body, negate };
}

export function setsIn(expression: Expression): CharSet[] {
  if (expression.type === "char") return [expression.set];
  return "parts" in expression ? expression.parts.flatMap(setsIn) : setsIn(expression.body);
}
