import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";

export const ENCODE_OPTIONS = {
  allowSpecial: option.switch(
    "give special tokens in the text their ids, rather than taking them for plain text",
  ),
} satisfies OptionTable<Pick<EncodeOptions, "allowSpecial">>;
