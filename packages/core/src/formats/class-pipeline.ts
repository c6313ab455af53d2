// The pipeline that a class of `transformers` builds from tokenizer_config.json.
import type { Component } from "../pipeline/component.ts";
import { templateComponent } from "../pipeline/components/templates.ts";
import { PRE_TOKENIZERS } from "../pipeline/components.ts";
import {
  gpt2Pipeline,
  type Pipeline,
  pipelineFor,
  type StoredPipeline,
  storedPipeline,
} from "../pipeline/pipeline.ts";
import { componentsOf, sequenceOf } from "../pipeline/sequence.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { hasAffixes, type JsonObject, type Model } from "../tokenizer/model.ts";
import { classNamed, type TokenizerClass } from "./classes.ts";
import { contentOf, withGenericClass } from "./config.ts";
import { unsupported } from "./fields.ts";

/** The byte-level pipeline of these settings, with the prefix space that the configuration asks for. */
export function configuredPipeline(words: StoredPipeline, config: JsonObject): Pipeline {
  const plain = pipelineFor(words, "bytes");
  if (config.add_prefix_space !== true) return plain;
  if (words.pattern !== "gpt2") return withPrefixSpace(plain, true);
  return { ...plain, pre_tokenizer: gpt2Pipeline(true).pre_tokenizer };
}

/** The post-processor where there is no tokenizer.json to give one. */
export function configuredPostProcessor(
  { wraps }: TokenizerClass,
  { config, tokens }: Pick<Model, "config" | "tokens">,
): Component | null {
  const [bos, eos, cls, sep] = ["bos", "eos", "cls", "sep"].map((role) =>
    contentOf(config[`${role}_token`]),
  );
  if (wraps === "cls and sep" && cls && sep) {
    return {
      type: "RobertaProcessing",
      sep: [sep, tokens.indexOf(sep)],
      cls: [cls, tokens.indexOf(cls)],
      trim_offsets: config.trim_offsets !== false,
      add_prefix_space: config.add_prefix_space === true,
    };
  }
  if (wraps === "transcript" && eos)
    return templateComponent(transcriptStart(config), [eos], tokens);
  const before = bos && config.add_bos_token === true ? [bos] : [];
  const after = eos && config.add_eos_token === true ? [eos] : [];
  return before.length + after.length > 0 ? templateComponent(before, after, tokens) : null;
}

function transcriptStart({ language, task, predict_timestamps }: JsonObject): string[] {
  if (language || task) {
    throw unsupported(
      "Whisper's language or task without a tokenizer.json",
      "save the tokenizer again with transformers",
    );
  }
  return ["<|startoftranscript|>", ...(predict_timestamps ? [] : ["<|notimestamps|>"])];
}

/**
 * What its class makes of a tokenizer.json: the configuration decides the prefix space. A file that
 * splits text in another way than its class stands, since the model was trained with it. Version 5
 * of `transformers` would rebuild it, so it gets the generic class.
 */
export function underItsClass(model: Model): Model {
  const { config } = model;
  const known = classNamed(config.tokenizer_class);
  if (!known) return model;
  if (!isOfClass(model, known)) return { ...model, config: withGenericClass(config) };
  const pipeline = withPrefixSpace(model.pipeline, config.add_prefix_space === true);
  if (pipeline.post_processor || !known.wraps) return { ...model, pipeline };
  return {
    ...model,
    pipeline: { ...pipeline, post_processor: configuredPostProcessor(known, model) },
  };
}

function isOfClass(model: Model, known: TokenizerClass): boolean {
  const { pattern, normalize } = storedPipeline(withPrefixSpace(model.pipeline, false));
  const isPlain =
    alphabetOf(model.pipeline) === "bytes" && !model.ignoreMerges && !hasAffixes(model);
  return isPlain && pattern === known.pattern && normalize === known.normalize;
}

function withPrefixSpace(pipeline: Pipeline, wanted: boolean): Pipeline {
  const steps = componentsOf(pipeline.pre_tokenizer, PRE_TOKENIZERS);
  const differs = ({ type, add_prefix_space }: Component): boolean =>
    type === "ByteLevel" && (add_prefix_space !== false) !== wanted;
  if (!steps.some(differs)) return pipeline;
  const changed = steps.map((step) =>
    differs(step) ? { ...step, add_prefix_space: wanted } : step,
  );
  return { ...pipeline, pre_tokenizer: sequenceOf(changed, PRE_TOKENIZERS) };
}
