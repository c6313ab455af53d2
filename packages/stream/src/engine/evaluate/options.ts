import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";
import type { LocalRunOptions } from "../run-options.ts";

/** What is compared with what. */
export interface CompareOptions {
  /** A field of the records, such as `lang`. Each of its values becomes a corpus of its own. */
  by?: string;
  /** Each file becomes a corpus of its own. */
  byFile?: boolean;
  /** The corpora are translations of one text, so their numbers of tokens are compared too. */
  parallel?: boolean;
}

export const COMPARE_OPTIONS = {
  by: option.name("measure each value of this field apart, such as each language", "FIELD"),
  byFile: option.switch("measure each file apart"),
  parallel: option.switch("the corpora are translations of one text: compare their tokens"),
} satisfies OptionTable<CompareOptions>;

/** The options of {@link evaluate}. */
export interface EvaluateOptions
  extends Pick<EncodeOptions, "allowSpecial">,
    CompareOptions,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {
  /** A file for the result as one page, with charts, that needs no network and no script. */
  html?: string;
}

export const EVALUATE_OPTIONS = {
  ...COMPARE_OPTIONS,
  html: option.path("also write one offline page, with charts, tokens and sample text", "FILE"),
  ...ENCODE_OPTIONS,
} satisfies OptionTable<
  Omit<EvaluateOptions, keyof (ReadOptions & ChooseOptions & LocalRunOptions)>
>;
