import { type Automaton, compileSplits } from "../automaton/compile-splits.ts";
import { NotCompilable } from "../automaton/limits.ts";
import { builtInOf, type Digits, SCANNED_PATTERNS, WHOLE_TEXT_REGEX } from "./patterns.ts";
import type { Split } from "./splits.ts";

/** What runs a sequence of splits. All give the same words; the fastest that can is chosen. */
export type Engine =
  | { type: "none" }
  | { type: "rules"; pattern: (typeof SCANNED_PATTERNS)[number]; digits: Digits | undefined }
  | { type: "automaton"; automaton: Automaton }
  | { type: "regexp"; reason: string };

export function engineFor(splits: readonly Split[]): Engine {
  if (splits.every(keepsWhole)) return { type: "none" };
  const builtIn = builtInOf(splits);
  const pattern = SCANNED_PATTERNS.find((name) => name === builtIn?.pattern);
  if (pattern) return { type: "rules", pattern, digits: builtIn?.digits };
  const automaton = compileSplits(splits);
  if (automaton instanceof NotCompilable) return { type: "regexp", reason: automaton.message };
  return { type: "automaton", automaton };
}

function keepsWhole({ regex, behavior }: Split): boolean {
  return regex === WHOLE_TEXT_REGEX && behavior !== "Removed";
}
