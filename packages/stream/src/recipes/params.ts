// Parameters are described in JSON Schema, as plain data: what editors are given is what is checked,
// and describing an operator loads no library.
import type { LearnOptions, WordOptions } from "@pairmill/core";
import { PATTERN_NAMES } from "@pairmill/core/internal";
import type { ReadOptions } from "../corpus/documents/options.ts";
import { FORMAT_NAMES } from "../corpus/documents/options.ts";
import type { ChooseOptions } from "../corpus/steps/options.ts";

export interface Param {
  /** Completes "it must be …" in an error. */
  title: string;
  description: string;
  /** Whether a recipe file's folder is where it starts. */
  format?: "path";
  [keyword: string]: unknown;
}

export type Params<Options> = Record<keyof Options, Param>;

export const text = (description: string): Param => ({
  title: "text",
  description,
  type: "string",
});

export const path = (description: string): Param => ({
  title: "a path",
  description,
  type: "string",
  minLength: 1,
  format: "path",
});

export const texts = (description: string): Param => ({
  title: "text, or a list of texts",
  description,
  type: ["string", "array"],
  items: { type: "string" },
});

export const whole = (minimum: number, description: string): Param => ({
  title: `a whole number of at least ${minimum}`,
  description,
  type: "integer",
  minimum,
});

export const choice = (choices: readonly string[], description: string): Param => ({
  title: `one of ${choices.join(", ")}`,
  description,
  enum: [...choices],
});

export const time = (description: string): Param => ({
  title: "an ISO date or an epoch number",
  description,
  type: ["string", "number"],
});

export const READING: Params<ReadOptions> = {
  format: choice([...FORMAT_NAMES, "counts"], "The format of every file. Default: detected."),
  field: text("The field or column that holds a record's text. Default: detected."),
  documents: choice(["file", "lines", "paragraphs"], "What a document of a text file is."),
  separator: text("Text that ends a document of a text file, and is dropped."),
  encoding: text("The files' encoding. Default: UTF-8."),
  onError: choice(["fail", "skip", "replace"], "What to do about bad bytes and records."),
  table: text("The table of a SQLite file."),
  query: text("A SELECT on a SQLite file."),
  subset: text("The subset of a Hugging Face dataset."),
  split: text("The split of a Hugging Face dataset. Default: train."),
};

export const CHOOSING: Params<ChooseOptions> = {
  where: texts("Conditions that must all hold, such as score >= 0.9."),
  timeField: text("The field that holds a record's time."),
  since: time("The earliest time that is kept."),
  until: time("The earliest time that is dropped again."),
  sample: {
    title: "a fraction above 0 and up to 1",
    description: "The fraction of the documents to keep.",
    type: "number",
    exclusiveMinimum: 0,
    maximum: 1,
  },
  seed: whole(0, "Decides which documents a sample keeps. Default: 0."),
};

export const WORDS: Params<WordOptions> = {
  pattern: choice(PATTERN_NAMES, "How text is split into words. Default: o200k."),
  regex: text("Your own pattern, in Hugging Face's dialect."),
  normalize: choice(["nfc", "nfkc"], "Unicode normalization. Default: none."),
  specials: { ...texts("Special tokens."), title: "a list of texts", type: "array" },
  bosToken: text("The special token that begins a sequence."),
  eosToken: text("The special token that ends a sequence."),
  padToken: text("The special token that pads a batch."),
  unkToken: text("The special token for unknown characters."),
  maxWordBytes: whole(4, "Longer words are counted in pieces. Default: 65536."),
};

export const LEARNING: Params<LearnOptions> = {
  vocabSize: whole(1, "The tokens wanted, specials and alphabet included. Default: 32768."),
  minFrequency: whole(0, "Learning stops when no pair occurs this often. Default: 2."),
  alphabet: choice(["bytes", "chars"], "What the first tokens are. Default: bytes."),
  minCharCount: whole(1, "Rarer characters are left out of the chars alphabet."),
  maxTokenBytes: whole(1, "No merge makes a longer token."),
  minWordCount: whole(1, "Rarer words are ignored."),
};
