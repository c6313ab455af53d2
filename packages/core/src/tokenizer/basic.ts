import { DECODERS, PRE_TOKENIZERS } from "../pipeline/components.ts";
import { storedPipeline, withoutPrefixSpace } from "../pipeline/pipeline.ts";
import { componentsOf } from "../pipeline/sequence.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { hasAffixes, type JsonObject, type Model, specialIds } from "./model.ts";

const known = new WeakMap<Model, boolean>();

/**
 * Whether a tokenizer has the shape of GPT-2's, Llama 3's or Qwen's: NFC or NFKC at most, one
 * regex, and tokens that are simply their text. Such a one decodes to the bytes of its tokens, has
 * offsets that cover the text, and refuses text that it has no id for. `tokenizers` loses a little
 * in each case, and all other shapes follow it.
 */
export function isBasic(model: Model): boolean {
  const answer = known.get(model) ?? hasBasicShape(model);
  known.set(model, answer);
  return answer;
}

/** The ids that a character or a whole word never gets just by being spelled like the token. */
export function unspelledIds(model: Model): Set<number> {
  return isBasic(model) ? specialIds(model) : new Set();
}

function hasBasicShape(model: Model): boolean {
  const { pipeline } = model;
  const decoder = alphabetOf(pipeline) === "bytes" ? "ByteLevel" : "Fuse";
  const splitsByRegex = ({ type, pattern }: JsonObject): boolean =>
    type === "ByteLevel" ||
    type === "WhitespaceSplit" ||
    (type === "Split" && "Regex" in (pattern as JsonObject));
  return (
    !model.byteFallback &&
    !model.fuseUnk &&
    !hasAffixes(model) &&
    !storedPipeline(withoutPrefixSpace(pipeline)).pipeline &&
    componentsOf(pipeline.pre_tokenizer, PRE_TOKENIZERS).every(splitsByRegex) &&
    componentsOf(pipeline.decoder, DECODERS).every(({ type }) => type === decoder)
  );
}
