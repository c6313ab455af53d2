// Inputs that a reader would take for a corpus, or refuse for some lesser reason.
import { readdir } from "node:fs/promises";
import { PairmillError } from "@pairmill/core";
import type { ReadOptions } from "@pairmill/stream";
import { showPath } from "./output/text.ts";

const TOKENIZER_FILE = /^(tokenizer(\.\w+|_config\.json)|(new|kept)_tokens\.json)$/;

export async function refuseNonCorpus(
  inputs: readonly string[],
  { format, field }: ReadOptions,
): Promise<void> {
  if (inputs.length > 1 || format !== undefined) return;
  refuseRecipe(inputs[0]);
  if (field === undefined) await refuseTokenizer(inputs[0]);
}

async function refuseTokenizer(input: string): Promise<void> {
  // What cannot be listed here is for the library to find, or to report.
  const names: string[] = await readdir(input).catch(() => []);
  if (!names.includes("tokenizer.json") || !names.every((name) => TOKENIZER_FILE.test(name)))
    return;
  throw new PairmillError("INVALID_OPTION", `${showPath(input)} is a tokenizer, not a corpus`, {
    hint: "name the text to train on, and give the tokenizer to --base or --like",
  });
}

/** A recipe given as the corpus would be read as a few lines of text, and seem to work. */
function refuseRecipe(input: string): void {
  if (!/^[^*?]+\.ya?ml$/i.test(input)) return;
  throw new PairmillError(
    "INVALID_OPTION",
    `${showPath(input.replace(/:\/\/[^/]*@/, "://"))} looks like a recipe, not a corpus`,
    {
      hint: "`pairmill run` takes a recipe, and `pairmill estimate` the paths of its sources; to read this file as text, pass --format text",
    },
  );
}
