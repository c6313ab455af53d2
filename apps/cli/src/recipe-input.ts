import { PairmillError } from "@pairmill/core";
import { showPath } from "./output/text.ts";

/** A recipe given as the corpus would be read as a few lines of text, and seem to work. */
export function refuseRecipe(inputs: readonly string[], format: string | undefined): void {
  if (inputs.length > 1 || format !== undefined || !/^[^*?]+\.ya?ml$/i.test(inputs[0])) return;
  throw new PairmillError(
    "INVALID_OPTION",
    `${showPath(inputs[0].replace(/:\/\/[^/]*@/, "://"))} looks like a recipe, not a corpus`,
    {
      hint: "`pairmill run` takes a recipe, and `pairmill estimate` the paths of its sources; to read this file as text, pass --format text",
    },
  );
}
