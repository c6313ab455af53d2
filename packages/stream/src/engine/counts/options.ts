import { option } from "@pairmill/core/internal";

export const MERGE_OPTIONS = {
  top: option.integer("keep only the commonest words, commonest first; for .counts.tsv", 1),
};
