// Reads the fields that several components share.
import { malformed, objectAt, quote, textAt } from "../formats/fields.ts";
import type { SplitBehavior } from "../words/splits.ts";
import type { Component } from "./component.ts";

const BEHAVIORS: SplitBehavior[] = [
  "Isolated",
  "Removed",
  "MergedWithPrevious",
  "MergedWithNext",
  "Contiguous",
];

export function stringField(component: Component, field: string): string {
  const value = component[field];
  if (typeof value === "string" && value.isWellFormed()) return value;
  throw malformed(`the ${field} of ${component.type} must be a string`);
}

export function charField(component: Component, field: string): string {
  const value = stringField(component, field);
  if ([...value].length === 1) return value;
  throw malformed(`the ${field} of ${component.type} must be one character`);
}

export function choiceField<T>(component: Component, field: string, choices: T[], fallback?: T): T {
  const value = (component[field] ?? fallback) as T;
  if (choices.includes(value)) return value;
  const listed = choices.map((choice) => quote(choice)).join(", ");
  throw malformed(`the ${field} of ${component.type} must be one of ${listed}`);
}

export function flagField(component: Component, field: string, fallback?: boolean): boolean {
  return choiceField(component, field, [true, false], fallback);
}

export function countField(component: Component, field: string): number {
  const value = component[field];
  if (Number.isInteger(value) && (value as number) >= 0) return value as number;
  throw malformed(`the ${field} of ${component.type} must be a whole number`);
}

export function behaviorField(component: Component, fallback?: SplitBehavior): SplitBehavior {
  return choiceField(component, "behavior", BEHAVIORS, fallback);
}

/** A `String` or a `Regex`. Either is given as a regex, and a `String` also as `literal`. */
export function patternField({ type, pattern }: Component): { regex: string; literal?: string } {
  const { String: literal, Regex } = objectAt(pattern, `the pattern of ${type}`);
  if (typeof literal === "string") return { regex: literalRegex(literal), literal };
  return { regex: textAt(Regex, `the Regex of ${type}`) };
}

export function literalRegex(text: string): string {
  return text.replace(/[\\^$.|?*+()[\]{}]/g, "\\$&") || "(?:)";
}
