// A pipeline is all that surrounds the BPE model, as one JSON value in the spelling of
// tokenizer.json. It is never changed once made, and is written back as it was read.
import { builtInOf, DEFAULT_DIGITS, patternSplits, WHOLE_TEXT_REGEX } from "../words/patterns.ts";
import type { WordSettings } from "../words/settings.ts";
import { isolate, type Split } from "../words/splits.ts";
import type { Component } from "./component.ts";
import { splitComponent } from "./components/split.ts";
import { NORMALIZERS, PRE_TOKENIZERS } from "./components.ts";
import { componentsOf, sequenceOf } from "./sequence.ts";
import { type Alphabet, alphabetOf, stagesOf } from "./stages.ts";

/** The stages that turn text into words. */
export interface TextPipeline {
  normalizer: Component | null;
  pre_tokenizer: Component | null;
}

export interface Pipeline extends TextPipeline {
  post_processor: Component | null;
  decoder: Component | null;
}

/** The members of `WordSettings` that hold its pipeline. */
export type StoredPipeline = Pick<WordSettings, "pattern" | "regex" | "normalize" | "pipeline">;

/** The pipeline of a tokenizer that is trained with these settings. A ByteLevel in them needs `bytes`. */
export function pipelineFor(words: StoredPipeline, alphabet: Alphabet): Pipeline {
  const text = textPipelineOf(words);
  const steps = componentsOf(text.pre_tokenizer, PRE_TOKENIZERS);
  if (alphabet !== alphabetOf(text)) steps.push(byteLevelComponent(false));
  return {
    normalizer: text.normalizer,
    pre_tokenizer: sequenceOf(steps, PRE_TOKENIZERS),
    post_processor: null,
    decoder: alphabet === "bytes" ? byteLevelComponent(false) : { type: "Fuse" },
  };
}

/** GPT-2's pipeline, which may give a space to text that does not begin with one. */
export function gpt2Pipeline(prefixSpace: boolean): Pipeline {
  const plain = pipelineFor({ pattern: "gpt2", regex: null, normalize: null }, "bytes");
  return prefixSpace ? { ...plain, pre_tokenizer: byteLevelComponent(true) } : plain;
}

/** With a prefix space it also splits by itself, since after a Split it would prefix every word. */
function byteLevelComponent(prefixSpace: boolean): Component {
  return {
    type: "ByteLevel",
    add_prefix_space: prefixSpace,
    trim_offsets: false,
    use_regex: prefixSpace,
  };
}

export function textPipelineOf({
  pattern,
  regex,
  normalize,
  pipeline,
}: StoredPipeline): TextPipeline {
  if (pipeline) return pipeline;
  const splits = pattern ? patternSplits(pattern) : [isolate(regex ?? WHOLE_TEXT_REGEX)];
  const text = pipelineOfSplits(splits, normalize);
  return pattern === "whitespace" ? { ...text, pre_tokenizer: { type: "WhitespaceSplit" } } : text;
}

export function pipelineOfSplits(
  splits: Split[],
  normalize: WordSettings["normalize"],
): TextPipeline {
  return {
    normalizer: normalize && { type: normalize.toUpperCase() },
    pre_tokenizer: sequenceOf(splits.map(splitComponent), PRE_TOKENIZERS),
  };
}

/**
 * How `WordSettings` holds a pipeline. Wherever `pattern`, `regex` and `normalize` can say the
 * same, they do, so that equal settings have equal hashes.
 */
export function storedPipeline(pipeline: TextPipeline): StoredPipeline {
  const { steps, splits } = stagesOf(pipeline);
  const normalizers = componentsOf(pipeline.normalizer, NORMALIZERS);
  const types = normalizers.map(({ type }) => type);
  if (steps.length === 0 && types.every((type) => type === "NFC" || type === "NFKC")) {
    const normalize = types.includes("NFKC") ? "nfkc" : types.length > 0 ? "nfc" : null;
    const builtIn = builtInOf(splits);
    if (builtIn && builtIn.digits === DEFAULT_DIGITS[builtIn.pattern]) {
      return { pattern: builtIn.pattern, regex: null, normalize };
    }
    const [{ regex, behavior, standIns } = isolate(WHOLE_TEXT_REGEX)] = splits;
    if (splits.length <= 1 && behavior === "Isolated" && !standIns) {
      return { pattern: null, regex, normalize };
    }
  }
  const preTokenizers = componentsOf(pipeline.pre_tokenizer, PRE_TOKENIZERS);
  // A last ByteLevel that only picks the alphabet changes no word.
  const last = preTokenizers.at(-1);
  const picksAlphabet = last?.add_prefix_space === false && last.use_regex === false;
  if (picksAlphabet && preTokenizers.find(isByteLevel) === last) preTokenizers.pop();
  const normalizer = sequenceOf(normalizers, NORMALIZERS);
  const pre_tokenizer = sequenceOf(preTokenizers, PRE_TOKENIZERS);
  return { pattern: null, regex: null, normalize: null, pipeline: { normalizer, pre_tokenizer } };
}

/** The pipeline without its prefix space, if its only pre-tokenizer is a ByteLevel with one. */
export function withoutPrefixSpace(pipeline: TextPipeline): TextPipeline {
  const [only, other] = componentsOf(pipeline.pre_tokenizer, PRE_TOKENIZERS);
  if (other || !only || !isByteLevel(only) || only.add_prefix_space === false) return pipeline;
  return { ...pipeline, pre_tokenizer: { ...only, add_prefix_space: false } };
}

export function hasPrefixSpace(pipeline: TextPipeline): boolean {
  return withoutPrefixSpace(pipeline) !== pipeline;
}

function isByteLevel({ type }: Component): boolean {
  return type === "ByteLevel";
}
