import { dirname, resolve } from "node:path";
import type { Reporter } from "./output/reporter.ts";
import { showPath } from "./output/text.ts";

/** A model's embeddings fit the tokenizer that is read, and a second run would start from the new one. */
export function warnIfReplaced(source: string, output: string, reporter: Reporter): void {
  const isMainFile = source.endsWith("tokenizer.json");
  if (resolve(isMainFile ? dirname(source) : source) !== resolve(output)) return;
  reporter.event({
    type: "warning",
    message: `the result replaces ${showPath(source)}, and its list of old ids will cover only this run`,
    hint: "to keep the tokenizer that a model was trained with, choose another --output",
  });
}
