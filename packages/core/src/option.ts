// A message names an option in backticks, as the library spells it. The CLI respells it as a flag.
import { PairmillError } from "./error.ts";

/** `option` is the one at fault, which lets a recipe point at its line. */
export function invalidOption(message: string, hint?: string, option?: string): PairmillError {
  return Object.assign(new PairmillError("INVALID_OPTION", message, { hint }), { option });
}

export function invalidValue(option: string, value: unknown, hint: string): PairmillError {
  const shown = typeof value === "string" ? JSON.stringify(value) : String(value);
  return invalidOption(`\`${option}\` cannot be ${shown}`, hint, option);
}

export function rangeOf(min: number, max?: number): string {
  return `a whole number ${max === undefined ? `of at least ${min}` : `from ${min} to ${max}`}`;
}

export function wholeNumber(option: string, value: number, min: number, max?: number): number {
  if (Number.isSafeInteger(value) && value >= min && value <= (max ?? value)) return value;
  throw invalidValue(option, value, `give ${rangeOf(min, max)}`);
}

export function oneOf<T extends string>(option: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw invalidValue(option, value, `choose one of ${choices.join(", ")}`);
}
