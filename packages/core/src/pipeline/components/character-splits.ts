// The pre-tokenizers that split at one class of characters.
import { PUNCTUATION_CLASS } from "../../unicode/components.generated.ts";
import { patternSplits } from "../../words/patterns.ts";
import { isolate, type Split } from "../../words/splits.ts";
import type { Component } from "../component.ts";
import { behaviorField, charField, flagField, literalRegex } from "../fields.ts";

/** `tokenizers` takes these from Unicode 17, which has 13 more than the `\p{N}` of its regexes. */
const NUMBER = String.raw`[\p{N}\x{11DE0}-\x{11DE9}\x{16FF4}-\x{16FF6}]`;
/** Whitespace runs on Rust's regex engine, whose `\w` has the two joiners. */
const WORD = String.raw`\w\x{200C}\x{200D}`;

export function digits(component: Component): Split[] {
  return [isolate(flagField(component, "individual_digits") ? NUMBER : `${NUMBER}+`)];
}

export function punctuation(component: Component): Split[] {
  return [{ ...isolate(PUNCTUATION_CLASS), behavior: behaviorField(component, "Isolated") }];
}

export function whitespace(): Split[] {
  return [{ ...isolate(`[${WORD}]+|[^${WORD}\\s]+`), behavior: "Removed", invert: true }];
}

export function whitespaceSplit(): Split[] {
  return patternSplits("whitespace");
}

export function charDelimiterSplit(component: Component): Split[] {
  return [{ ...isolate(literalRegex(charField(component, "delimiter"))), behavior: "Removed" }];
}
