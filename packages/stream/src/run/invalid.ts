import { PairmillError } from "@pairmill/core";

export const invalid = (problem: string, hint: string): PairmillError =>
  new PairmillError("INVALID_OPTION", problem, { hint });

export function listOf<Item>(paths: readonly Item[]): readonly Item[] {
  if (Array.isArray(paths)) return paths;
  throw invalid("the inputs must be a list", 'write ["corpus.txt"]');
}
