import {
  type BuiltIn,
  builtInOf,
  DEFAULT_DIGITS,
  type PatternName,
  patternSplits,
} from "../words/patterns.ts";
import { isolate } from "../words/splits.ts";

/** The name of the pattern that a regex spells, if it is one with its usual digits. */
export function patternSpelledBy(regex: string): PatternName | null {
  const builtIn = builtInOf([isolate(regex)]);
  return builtIn && builtIn.digits === DEFAULT_DIGITS[builtIn.pattern] ? builtIn.pattern : null;
}

/** The `pattern` and the unusual `digits` that are stored as exactly this regex. */
export function patternWithDigits(regex: string): BuiltIn | undefined {
  const builtIn = builtInOf([isolate(regex)]);
  if (!builtIn || builtIn.digits === DEFAULT_DIGITS[builtIn.pattern]) return undefined;
  return patternSplits(builtIn.pattern, builtIn.digits)[0].regex === regex ? builtIn : undefined;
}
