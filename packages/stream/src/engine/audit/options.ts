import type { EncodeOptions } from "@pairmill/core";
import { type OptionTable, option } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { ENCODE_OPTIONS } from "../encode/options.ts";
import type { LocalRunOptions } from "../run-options.ts";

/** The options of {@link audit}. */
export interface AuditOptions
  extends Pick<EncodeOptions, "allowSpecial">,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {
  /** A token that occurs less often is rare. Default: 10. */
  minUses?: number;
  /** A token that fewer documents have is listed in `fewDocuments`. Default: 2. */
  minDocuments?: number;
  /** A file for all the lists as one page, which needs no network and no script. */
  html?: string;
}

export const AUDIT_OPTIONS = {
  minUses: { ...option.integer("a token that occurs less often is rare", 1), default: 10 },
  minDocuments: {
    ...option.integer("list the tokens that occur in fewer documents", 1),
    default: 2,
  },
  html: option.path("also write one offline page, with every token that is listed", "FILE"),
  ...ENCODE_OPTIONS,
} satisfies OptionTable<Omit<AuditOptions, keyof (ReadOptions & ChooseOptions & LocalRunOptions)>>;
