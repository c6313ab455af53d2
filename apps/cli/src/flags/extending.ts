import type { FlagGroup } from "./flag.ts";
import { number, text } from "./values.ts";

export interface ExtendingOptions {
  base?: string;
  add?: number;
}

export const EXTENDING: FlagGroup<ExtendingOptions> = {
  title: "Extending",
  flags: {
    base: {
      name: "--base",
      value: text("TOKENIZER"),
      help: "continue this tokenizer's merges, keeping all its ids and settings",
    },
    add: { name: "--add", value: number("N"), help: "the tokens to add to --base" },
  },
};
