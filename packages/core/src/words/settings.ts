import type { PatternName } from "./patterns.ts";

/** How text becomes words. */
export interface WordOptions {
  /** The pattern that splits text into words. Default: `o200k`. */
  pattern?: PatternName;
  /** Your own pattern, in Hugging Face's dialect, in place of `pattern`. */
  regex?: string;
  /** Unicode normalization, applied before splitting. Default: none. */
  normalize?: "nfc" | "nfkc";
  /** Special tokens. They take the first ids and are cut out of the training text. */
  specials?: readonly string[];
  /** The special token that begins a sequence; added to `specials` if it is not there. */
  bosToken?: string;
  /** The special token that ends a sequence; added to `specials` if it is not there. */
  eosToken?: string;
  /** The special token that pads a batch; added to `specials` if it is not there. */
  padToken?: string;
  /** The special token for unknown characters; added to `specials` if it is not there. */
  unkToken?: string;
  /** Longer words are counted in pieces. Default: 65536. */
  maxWordBytes?: number;
}

/** Everything that shapes the words of a text, checked and complete. Plain JSON. */
export interface WordSettings {
  /** Exactly one of `pattern` and `regex` is set. */
  pattern: PatternName | null;
  regex: string | null;
  normalize: "nfc" | "nfkc" | null;
  /** In id order, the roles' tokens included. */
  specials: string[];
  maxWordBytes: number;
}

/** The special tokens that have a role. */
export type Roles = Pick<WordOptions, "bosToken" | "eosToken" | "padToken" | "unkToken">;
