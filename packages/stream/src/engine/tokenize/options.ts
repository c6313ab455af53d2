import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { Dtype } from "../encode/id-writer.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";

/** What a token file holds. */
export interface TokenizeOptions extends Pick<EncodeOptions, "allowSpecial"> {
  /** Puts the end-of-sequence id after each document. Default: false. */
  appendEos?: boolean;
  /** The token that `appendEos` appends. Default: the tokenizer's own. */
  eosToken?: string;
  /** The width of an id. Default: the narrowest that holds the vocabulary. */
  dtype?: Dtype;
}

export const TOKENIZE_OPTIONS = {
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
