import { builtInOf, DEFAULT_DIGITS, type PatternName } from "../words/patterns.ts";
import { isolate } from "../words/splits.ts";

/** The name of the pattern that a regex spells, if it is one with its usual digits. */
export function patternSpelledBy(regex: string): PatternName | null {
  const builtIn = builtInOf([isolate(regex)]);
  return builtIn && builtIn.digits === DEFAULT_DIGITS[builtIn.pattern] ? builtIn.pattern : null;
}
