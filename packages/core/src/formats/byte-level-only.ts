// GPT-2's files and tiktoken's ranks both hold only tokens of bytes, split by one regex.
import { NORMALIZERS, PRE_TOKENIZERS } from "../pipeline/components.ts";
import { storedPipeline, withoutPrefixSpace } from "../pipeline/pipeline.ts";
import { componentsOf } from "../pipeline/sequence.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import type { Model } from "../tokenizer/model.ts";
import { hasAffixes } from "../tokenizer/model.ts";

/** A part of a tokenizer that neither format can hold, if there is one. */
export function obstacleToByteLevel(model: Model): string | undefined {
  const { pipeline } = model;
  if (alphabetOf(pipeline) !== "bytes") return "the chars alphabet";
  if (hasAffixes(model)) return "tokens with a prefix or suffix";
  const [normalizer] = componentsOf(pipeline.normalizer, NORMALIZERS);
  if (normalizer) return `${normalizer.type} normalization`;
  if (!storedPipeline(withoutPrefixSpace(pipeline)).pipeline) return undefined;
  const types = componentsOf(pipeline.pre_tokenizer, PRE_TOKENIZERS).map(({ type }) => type);
  return `the pre_tokenizer sequence ${types.join(", ")}`;
}
