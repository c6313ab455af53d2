import type { DocumentCutSettings } from "../pipeline/cuts.ts";
import { storedPipeline, withoutPrefixSpace } from "../pipeline/pipeline.ts";
import { isEdit, stagesOf } from "../pipeline/stages.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import { type WordSettings, wordSettings } from "../words/settings.ts";
import { symbolIds } from "./alphabet.ts";
import { createTextEditor, matchedSpelling } from "./chunker.ts";
import { type Joins, joinsOf } from "./joins.ts";
import type { Model } from "./model.ts";

/**
 * How words are counted to extend a model. `specials` holds every added token, since encoding cuts
 * them all out. A prefix space before the document changes only its first word, and is left out.
 */
export function wordSettingsOf({ pipeline, added }: Model): WordSettings {
  const specials = added.map(({ content }) => content);
  return { ...wordSettings({}), ...storedPipeline(withoutPrefixSpace(pipeline)), specials };
}

/** Settings whose safe cuts change no id. */
export function cutSettings(model: Model, allowSpecial: boolean): DocumentCutSettings {
  const { normalizer, pre_tokenizer } = model.pipeline;
  const { normalizers, steps } = stagesOf(model.pipeline);
  const matched = model.added.filter(({ special }) => allowSpecial || !special);
  const normalTokens = matched
    .filter(({ normalized }) => normalized && normalizers.length > 0)
    .map(matchedSpelling(model));
  const tokensLookAround = matched.some(
    (token) => token.lstrip || token.rstrip || token.singleWord,
  );
  const joins = joinsOf(model);
  const joinedBytes = joins?.joinedBytes;
  const unsplit = joins && !joinedBytes ? unsplitCuts(model, joins) : undefined;
  const words = { ...wordSettingsOf(model), ...(joinedBytes && { joinedBytes }) };
  const needsMore = steps.length > 0 || normalTokens.length > 0 || tokensLookAround || unsplit;
  if (!needsMore) return words;
  const stored = {
    pattern: null,
    regex: null,
    normalize: null,
    pipeline: { normalizer, pre_tokenizer },
  };
  return { ...words, ...stored, tokensLookAround, normalTokens, unsplit };
}

function unsplitCuts(model: Model, joins: Joins): DocumentCutSettings["unsplit"] {
  const { normalizers, steps, alphabet } = stagesOf(model.pipeline);
  if (!steps.every(isEdit)) return undefined;
  const edited = createTextEditor([...normalizers, ...steps])("0 0");
  const space = [...edited].at(-2) ?? " ";
  const symbol = alphabet === "bytes" ? encodeUtf8(space)[0] : (space.codePointAt(0) as number);
  const symbols = symbolIds(model);
  if (!symbols.has(symbol)) return undefined;
  return { space, joined: [...symbols.keys()].filter((left) => !joins.canCut(left, symbol)) };
}
