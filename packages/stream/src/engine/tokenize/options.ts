import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { Dtype } from "../encode/id-writer.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";
import type { LayoutName } from "./layouts/layouts.ts";

/** What a token file holds. */
export interface TokenizeOptions extends Pick<EncodeOptions, "allowSpecial"> {
  /** Whose files to write: Pairmill's own, Megatron's, llm.c's or datatrove's. Default: `raw`. */
  layout?: LayoutName;
  /**
   * Writes `NAME-00000.EXT` and on, each up to the first document end at or past this many ids. The
   * same call then resumes after a kill. Default: one file.
   */
  fileTokens?: number;
  /** Puts the beginning-of-sequence id before each document. Default: false. */
  prependBos?: boolean;
  /** The token that `prependBos` prepends. Default: the tokenizer's own. */
  bosToken?: string;
  /** Puts the end-of-sequence id after each document. Default: false. */
  appendEos?: boolean;
  /** The token that `appendEos` appends. Default: the tokenizer's own. */
  eosToken?: string;
  /** The width of an id. Default: the narrowest that holds the vocabulary. */
  dtype?: Dtype;
}

export const TOKENIZE_OPTIONS = {
  layout: {
    ...option.choice("whose files to write", ["raw", "megatron", "llmc", "datatrove"]),
    default: "raw",
  },
  fileTokens: {
    ...option.integer("start another file after this many ids; the command then resumes", 1),
    defaultText: "one file",
  },
  prependBos: option.switch("put the beginning-of-sequence id before each document"),
  bosToken: {
    ...option.text("the token that `prependBos` prepends", "TOKEN"),
    defaultText: "the tokenizer's own",
  },
  appendEos: option.switch("put the end-of-sequence id after each document"),
  eosToken: {
    ...option.text("the token that `appendEos` appends", "TOKEN"),
    defaultText: "the tokenizer's own",
  },
  dtype: {
    ...option.choice("the width of an id", ["uint8", "uint16", "uint32"], "TYPE"),
    defaultText: "the narrowest that holds the vocabulary",
  },
  ...ENCODE_OPTIONS,
} satisfies OptionTable<TokenizeOptions>;
