import type { TiktokenOptions } from "@pairmill/core";
import type { Flag, FlagGroup } from "./flag.ts";
import { WORDS } from "./words.ts";

export const TOKENIZER_OPERAND = {
  "<TOKENIZER>": "a folder, or a tokenizer.json, vocab.json or .tiktoken file",
};

export const ALLOW_SPECIAL: Flag<boolean> = {
  name: "--allow-special",
  help: "give special tokens in the text their ids, rather than taking them for plain text",
};

export type BareTiktokenOptions = Pick<TiktokenOptions, "pattern" | "regex">;

export const BARE_TIKTOKEN: FlagGroup<BareTiktokenOptions> = {
  title: "For a .tiktoken file, which does not say how it splits text",
  flags: {
    pattern: { ...WORDS.flags.pattern, help: "its pattern", default: undefined },
    regex: { ...WORDS.flags.regex, help: "its pat_str" },
  },
};
