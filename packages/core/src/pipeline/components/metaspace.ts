import { isolate } from "../../words/splits.ts";
import type { Component, Decoder, PreTokenizerStep } from "../component.ts";
import { charField, choiceField, flagField, literalRegex } from "../fields.ts";
import { ensurePrefix } from "./prepend.ts";
import { replaceLiteral } from "./replace.ts";

type PrependScheme = "always" | "first" | "never";

export function metaspace(component: Component): PreTokenizerStep[] {
  const replacement = charField(component, "replacement");
  const scheme = schemeOf(component);
  const steps: PreTokenizerStep[] = scheme === "never" ? [] : [ensurePrefix(replacement, scheme)];
  steps.push(replaceLiteral(" ", replacement));
  if (flagField(component, "split", true)) {
    steps.push({ ...isolate(literalRegex(replacement)), behavior: "MergedWithNext" });
  }
  return steps;
}

/** Like `tokenizers`, it drops every replacement in the first token, and not only a leading one. */
export function metaspaceDecoder(component: Component): Decoder {
  const replacement = charField(component, "replacement");
  const inFirst = schemeOf(component) === "never" ? " " : "";
  return (tokens) => tokens.map((token, i) => token.replaceAll(replacement, i > 0 ? " " : inFirst));
}

/** Older files have `add_prefix_space` instead. */
function schemeOf(component: Component): PrependScheme {
  const fallback = flagField(component, "add_prefix_space", true) ? "always" : "never";
  return choiceField(component, "prepend_scheme", ["always", "first", "never"], fallback);
}
