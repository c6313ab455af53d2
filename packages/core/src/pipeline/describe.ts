import { bpeFields } from "../formats/hugging-face.ts";
import type { JsonObject, Model } from "../tokenizer/model.ts";
import type { Component } from "./component.ts";
import { DECODERS, NORMALIZERS, POST_PROCESSORS, PRE_TOKENIZERS } from "./components.ts";
import { componentsOf } from "./sequence.ts";

/** The components of each stage in order, and the model without its vocabulary. */
export function describePipeline(model: Model): Record<
  "normalizers" | "preTokenizers" | "postProcessors" | "decoders",
  Component[]
> & {
  model: JsonObject & { type: string };
} {
  const { normalizer, pre_tokenizer, post_processor, decoder } = model.pipeline;
  return structuredClone({
    normalizers: componentsOf(normalizer, NORMALIZERS),
    preTokenizers: componentsOf(pre_tokenizer, PRE_TOKENIZERS),
    model: bpeFields(model),
    postProcessors: componentsOf(post_processor, POST_PROCESSORS),
    decoders: componentsOf(decoder, DECODERS),
  });
}
