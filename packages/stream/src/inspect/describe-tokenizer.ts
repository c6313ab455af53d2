import type { LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import { describePipeline, learningStart, modelOf, pieceSettings } from "@pairmill/core/internal";
import { toOptions } from "../engine/run/to-options.ts";

/** A component, as `tokenizer.json` spells it. */
export interface PipelineComponent {
  type: string;
  [field: string]: unknown;
}

/** A tokenizer, in any format. */
export interface TokenizerDescription {
  kind: "tokenizer";
  /** Its main file. */
  location: string;
  vocabSize: number;
  merges: number;
  /** The bytes of its longest token. */
  longestTokenBytes: number;
  /** What its files show of the options that would train one like it. */
  settings: WordOptions & Pick<LearnOptions, "alphabet">;
  /** The components of each stage, in order and taken out of any `Sequence`. */
  pipeline: {
    normalizers: PipelineComponent[];
    preTokenizers: PipelineComponent[];
    /** Without its vocabulary and merges. */
    model: PipelineComponent;
    postProcessors: PipelineComponent[];
    decoders: PipelineComponent[];
  };
  hasChatTemplate: boolean;
}

export function describeTokenizer(tokenizer: Tokenizer, location: string): TokenizerDescription {
  const { words, alphabet, merges, tokens } = learningStart(tokenizer);
  const { pattern, regex, normalize } = words;
  const { vocabSize, specials, roles } = tokenizer;
  const model = modelOf(tokenizer);
  const sentencepiece = pieceSettings({}, model);
  const added = model.added.flatMap(({ content, special }) => (special ? [] : content));
  return {
    kind: "tokenizer",
    location,
    vocabSize,
    merges: merges.length / 3,
    longestTokenBytes: tokens.reduce((longest, token) => Math.max(longest, token.length), 0),
    settings: toOptions({
      ...(sentencepiece ? { sentencepiece } : { pattern, regex, normalize, alphabet }),
      specials,
      added: added.length > 0 ? added : null,
      ...roles,
    }),
    pipeline: describePipeline(model),
    hasChatTemplate: Boolean(model.config.chat_template),
  };
}
