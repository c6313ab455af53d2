import { invalidOption } from "../option.ts";
import { type OptionTable, option } from "../option-table.ts";

/** What is done to a tokenizer once it is learned. None of it changes the counts or the merges. */
export interface FinishOptions {
  /** How many special tokens to set aside, `<|reserved_0|>` and on. They take the very last ids. */
  reserved?: number;
  /** Whether the special tokens come before the alphabet, or after the merges. Default: `first`. */
  specialsAt?: "first" | "last";
  /** Whether the post-processor puts `bosToken` before a text. Default: as `like` or `base` does. */
  addBos?: boolean;
  /** Whether the post-processor puts `eosToken` after a text. Default: as `like` or `base` does. */
  addEos?: boolean;
  /** The text of the Jinja template that `transformers` applies to a chat. */
  chatTemplate?: string;
  /** The most tokens that the model takes, to which `transformers` truncates. */
  modelMaxLength?: number;
}

/** A command line or a recipe gives the chat template as a path. */
export const FINISH_OPTIONS = {
  reserved: option.integer("add this many spare special tokens, <|reserved_0|> and on", 0, 2 ** 20),
  specialsAt: {
    ...option.choice("which ids the special tokens take", ["first", "last"], "PLACE"),
    defaultText: "first",
  },
  addBos: option.switch("have the post-processor put the BOS token before each text"),
  addEos: option.switch("have the post-processor put the EOS token after each text"),
  chatTemplate: option.path("the Jinja template that transformers applies to a chat", "FILE"),
  modelMaxLength: option.integer("the most tokens that the model takes", 1),
} satisfies OptionTable<FinishOptions>;

export function checkChatTemplate(template: string): string {
  if (/\{[{%]/.test(template)) return template;
  throw invalidOption(
    "`chatTemplate` is no Jinja template, since it has neither {{ nor {%",
    "give a command or a recipe the template's file, and the library its text",
    "chatTemplate",
  );
}
