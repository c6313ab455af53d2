import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";
import type { LocalRunOptions } from "../run-options.ts";

/** The options of {@link prune}. */
export interface PruneOptions
  extends Pick<EncodeOptions, "allowSpecial">,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {
  /** How many tokens to keep, the alphabet and the added tokens included. */
  vocabSize: number;
}

export const PRUNE_OPTIONS = {
  vocabSize: {
    ...option.integer("the tokens to keep, the alphabet and the added tokens included", 1),
    isRequired: true,
  },
  ...ENCODE_OPTIONS,
} satisfies OptionTable<Omit<PruneOptions, keyof (ReadOptions & ChooseOptions & LocalRunOptions)>>;
