import { PairmillError } from "./error.ts";

// Options are named by their flags, which spell the same words: --vocab-size is `vocabSize`.

export function invalidOption(message: string, hint: string): PairmillError {
  return new PairmillError("INVALID_OPTION", message, { hint });
}

export function wholeNumber(
  flag: string,
  value: number,
  min: number,
  max: number = Number.MAX_SAFE_INTEGER,
): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  const range = max === Number.MAX_SAFE_INTEGER ? `of at least ${min}` : `from ${min} to ${max}`;
  throw invalidOption(`${flag} cannot be ${value}`, `give a whole number ${range}`);
}

export function oneOf<T extends string>(flag: string, value: string, choices: readonly T[]): T {
  const choice = choices.find((candidate) => candidate === value);
  if (choice !== undefined) return choice;
  throw invalidOption(
    `${flag} cannot be ${JSON.stringify(value)}`,
    `choose one of ${choices.join(", ")}`,
  );
}
