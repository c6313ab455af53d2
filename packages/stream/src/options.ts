// The option tables, the reports' wording and Node's flags, which the CLI compiles into itself so that
// its help loads no library. This entry is not published.
export {
  EXTEND_OPTIONS,
  FINISH_OPTIONS,
  LEARN_OPTIONS,
  LIKE_OPTIONS,
  type Option,
  type OptionTable,
  option,
  WORD_OPTIONS,
} from "@pairmill/core/internal";
export { READ_OPTIONS } from "./corpus/documents/options.ts";
export { CHOOSE_OPTIONS } from "./corpus/steps/options.ts";
export { findingsOf } from "./engine/audit/findings.ts";
export { AUDIT_OPTIONS } from "./engine/audit/options.ts";
export { MERGE_OPTIONS } from "./engine/counts/options.ts";
export { ENCODE_OPTIONS } from "./engine/encode/options.ts";
export { CHANGES_TEXT_NOTE, type Matrix, matricesOf } from "./engine/evaluate/matrices.ts";
export { EVALUATE_OPTIONS } from "./engine/evaluate/options.ts";
export { PRUNE_OPTIONS } from "./engine/prune/options.ts";
export { addressFlags } from "./engine/run/machine.ts";
export { RUN_OPTIONS } from "./engine/run-options.ts";
export { TOKENIZE_OPTIONS } from "./engine/tokenize/options.ts";
export { EXPORT_OPTIONS } from "./engine/tokenizer-files/options.ts";
