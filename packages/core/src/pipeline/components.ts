// Every supported component, by its `type` in tokenizer.json. Each entry checks the component's
// fields and returns what it does.
import type { Component, Decoder, Edit, PostProcessor, PreTokenizerStep } from "./component.ts";
import { bpeDecoder } from "./components/bpe-decoder.ts";
import { byteFallbackDecoder } from "./components/byte-fallback.ts";
import { byteLevel, byteLevelDecoder, byteLevelProcessor } from "./components/byte-level.ts";
import { lowercase, stripAccents } from "./components/character-maps.ts";
import {
  charDelimiterSplit,
  digits,
  punctuation,
  whitespace,
  whitespaceSplit,
} from "./components/character-splits.ts";
import { metaspace, metaspaceDecoder } from "./components/metaspace.ts";
import { normalForm } from "./components/normal-form.ts";
import { prepend } from "./components/prepend.ts";
import { replace, replaceDecoder } from "./components/replace.ts";
import { split } from "./components/split.ts";
import { strip, stripDecoder } from "./components/strip.ts";
import { bertProcessor, robertaProcessor, templateProcessor } from "./components/templates.ts";

export interface ComponentTable<Result> {
  /** Its field in tokenizer.json. */
  stage: "normalizer" | "pre_tokenizer" | "post_processor" | "decoder";
  /** The field in which a Sequence lists its components. */
  listField: string;
  types: Record<string, (component: Component) => Result>;
}

export const NORMALIZERS: ComponentTable<Edit> = {
  stage: "normalizer",
  listField: "normalizers",
  types: {
    NFC: () => normalForm("nfc"),
    NFD: () => normalForm("nfd"),
    NFKC: () => normalForm("nfkc"),
    NFKD: () => normalForm("nfkd"),
    Lowercase: lowercase,
    Prepend: prepend,
    Replace: replace,
    Strip: strip,
    StripAccents: stripAccents,
  },
};

export const PRE_TOKENIZERS: ComponentTable<PreTokenizerStep[]> = {
  stage: "pre_tokenizer",
  listField: "pretokenizers",
  types: {
    ByteLevel: byteLevel,
    CharDelimiterSplit: charDelimiterSplit,
    Digits: digits,
    Metaspace: metaspace,
    Punctuation: punctuation,
    Split: split,
    Whitespace: whitespace,
    WhitespaceSplit: whitespaceSplit,
  },
};

export const POST_PROCESSORS: ComponentTable<PostProcessor> = {
  stage: "post_processor",
  listField: "processors",
  types: {
    BertProcessing: bertProcessor,
    ByteLevel: byteLevelProcessor,
    RobertaProcessing: robertaProcessor,
    TemplateProcessing: templateProcessor,
  },
};

export const DECODERS: ComponentTable<Decoder> = {
  stage: "decoder",
  listField: "decoders",
  types: {
    BPEDecoder: bpeDecoder,
    ByteFallback: () => byteFallbackDecoder,
    ByteLevel: () => byteLevelDecoder,
    Fuse: () => (tokens) => [tokens.join("")],
    Metaspace: metaspaceDecoder,
    Replace: replaceDecoder,
    Strip: stripDecoder,
  },
};
