import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";
import type { LocalRunOptions } from "../run-options.ts";

/** The options of {@link evaluate}. */
export interface EvaluateOptions
  extends Pick<EncodeOptions, "allowSpecial">,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {
  /** A file for the result as one page, with charts, that needs no network and no script. */
  html?: string;
}

export const EVALUATE_OPTIONS = {
  html: option.path("also write one offline page, with charts, tokens and sample text", "FILE"),
  ...ENCODE_OPTIONS,
} satisfies OptionTable<
  Omit<EvaluateOptions, keyof (ReadOptions & ChooseOptions & LocalRunOptions)>
>;
