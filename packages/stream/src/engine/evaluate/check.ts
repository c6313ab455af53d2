import { formatCount, invalidOption } from "@pairmill/core/internal";
import type { Reporter } from "../run/reporter.ts";
import type { EvaluatedCorpus } from "./evaluation.ts";
import type { CompareOptions } from "./options.ts";

const SEVERAL_CORPORA = "give each translation as a corpus, or divide one with `by` or `byFile`";

export function checkComparison(
  tokenizers: number,
  corpora: number,
  hasPipe: boolean,
  { by, byFile, parallel }: CompareOptions,
): void {
  if (tokenizers === 0 || corpora === 0) {
    const hint = "give at least one tokenizer and one corpus";
    throw invalidOption("there is nothing to compare", hint);
  }
  if (hasPipe && tokenizers > 1) {
    const hint = "save the text to a file first";
    throw invalidOption("a pipe cannot be read once for each tokenizer", hint);
  }
  if (by && byFile) {
    throw invalidOption("`by` and `byFile` cannot be used together", "leave one out", "by");
  }
  if (parallel && corpora === 1 && !by && !byFile) {
    throw invalidOption("`parallel` needs several corpora", SEVERAL_CORPORA, "parallel");
  }
}

/** Translations that are aligned have the same number of documents. */
export function checkParallel([first, ...others]: EvaluatedCorpus[], reporter: Reporter): void {
  if (others.length === 0) {
    throw invalidOption(`\`parallel\` found only ${first.name}`, SEVERAL_CORPORA, "parallel");
  }
  const other = others.find(({ documents }) => documents !== first.documents);
  if (!other) return;
  reporter.say(
    "warning",
    `the corpora may not be translations of one text: ${first.name} has ${formatCount(first.documents)} documents, and ${other.name} has ${formatCount(other.documents)}`,
    "a corpus with more text looks costlier under `parallel`",
  );
}
