// The files that tie a tokenizer's ids to those of the one that it was made from.
import { newTokens, type Tokenizer } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import { isFile } from "../../storage/is-file.ts";
import { joinLocation } from "../../storage/location.ts";
import { readText } from "./load-tokenizer.ts";

const [NEW_TOKENS, KEPT_TOKENS] = ["new_tokens.json", "kept_tokens.json"];
export const ID_LISTS: readonly string[] = [NEW_TOKENS, KEPT_TOKENS];

/** The text of each list, by name. */
export function idLists(
  tokenizer: Tokenizer,
  { base, oldIds }: { base?: Tokenizer; oldIds?: readonly number[] },
): Record<string, string> {
  return {
    ...(base && { [NEW_TOKENS]: newTokensText(base, tokenizer) }),
    ...(oldIds && { [KEPT_TOKENS]: keptTokensText(oldIds, tokenizer) }),
  };
}

/** The lists in a folder that would describe another tokenizer once `texts` are written there. */
export async function outdatedLists(
  folder: string,
  texts: Record<string, string>,
  base: Tokenizer | undefined,
): Promise<string[]> {
  const found: string[] = [];
  for (const name of ID_LISTS) {
    const location = joinLocation(folder, name);
    if (!(name in texts) && (await isFile(location))) found.push(location);
  }
  const main = joinLocation(folder, "tokenizer.json");
  if (found.length === 0 || !(await isFile(main))) return found;
  // Extending a pruned tokenizer in its own folder keeps its ids, and so their list.
  const described = [texts, base?.toFiles()].map((files) => files?.["tokenizer.json"]);
  return described.includes(await readText(main)) ? [] : found;
}

function keptTokensText(oldIds: readonly number[], { vocabSize }: Tokenizer): string {
  if (oldIds.length !== vocabSize) {
    throw invalidOption(
      `there are ${oldIds.length} old ids for ${vocabSize} tokens`,
      "give both as `prune` returned them",
    );
  }
  return `{
  "format": "pairmill-kept-tokens",
  "version": 1,
  "oldIds": [${oldIds.join(", ")}]
}\n`;
}

function newTokensText(base: Tokenizer, extended: Tokenizer): string {
  const lines = newTokens(base, extended).map((token) => `\n    ${JSON.stringify(token)}`);
  return `{
  "format": "pairmill-new-tokens",
  "version": 1,
  "baseVocabSize": ${base.vocabSize},
  "tokens": [${lines.join(",")}
  ]
}\n`;
}
