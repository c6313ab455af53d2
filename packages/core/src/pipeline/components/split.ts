import { compileRegex } from "../../regex/compile.ts";
import { builtInOf } from "../../words/patterns.ts";
import { isolate, type Split } from "../../words/splits.ts";
import type { Component } from "../component.ts";
import { behaviorField, flagField, patternField } from "../fields.ts";

export function split(component: Component): Split[] {
  const { regex } = patternField(component);
  const behavior = behaviorField(component);
  const invert = flagField(component, "invert", false);
  const isolated = isolate(regex);
  const isBuiltIn = builtInOf([isolated]) !== undefined;
  // A regex that cannot be run exactly is refused now, and not at the first `encode`.
  if (!isBuiltIn) compileRegex(regex);
  // A built-in pattern matches all the text, so keeping only its matches removes nothing.
  const keepsAll = isBuiltIn && behavior === "Removed" && invert;
  return [behavior === "Isolated" || keepsAll ? isolated : { ...isolated, behavior, invert }];
}

export function splitComponent({ regex, behavior, invert }: Split): Component {
  return { type: "Split", pattern: { Regex: regex }, behavior, invert };
}
