import type { WordOptions } from "@pairmill/core";
import type { Flag, FlagGroup } from "./flag.ts";
import { choice, size, text } from "./values.ts";

export const WORDS: FlagGroup<WordOptions> = {
  title: "Words",
  flags: {
    pattern: {
      name: "--pattern",
      value: choice("NAME", ["o200k", "cl100k", "qwen2", "gpt2", "whitespace"]),
      help: "how text is split into words",
      default: "o200k",
    },
    regex: {
      name: "--regex",
      value: text("REGEX"),
      help: "your own pattern, in Hugging Face's dialect",
    },
    normalize: {
      name: "--normalize",
      value: choice("FORM", ["nfc", "nfkc"]),
      help: "Unicode normalization",
    },
    specials: {
      name: "--special",
      value: text("TOKEN"),
      repeats: true,
      help: "a special token; these take the first ids, and are cut out of the text",
    },
    bosToken: role("--bos-token", "begins a sequence"),
    eosToken: role("--eos-token", "ends a sequence"),
    padToken: role("--pad-token", "pads a batch"),
    unkToken: role("--unk-token", "stands for an unknown character"),
    maxWordBytes: {
      name: "--max-word-bytes",
      value: size,
      help: "longer words are counted in pieces",
      default: "65536",
    },
  },
};

function role(name: Flag["name"], job: string): Flag<string> {
  return { name, value: text("TOKEN"), help: `the special token that ${job}` };
}
