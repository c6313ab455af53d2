import type { Tokenizer } from "@pairmill/core";
import { auditLists, checkOptions, formatCount, modelOf } from "@pairmill/core/internal";
import { type Corpus, openCorpus } from "../../corpus/open-corpus.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { encodePhase } from "../encode/usage.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";
import { withRun } from "../with-run.ts";
import type { Audit } from "./findings.ts";
import { AUDIT_OPTIONS, type AuditOptions } from "./options.ts";

/**
 * Lists the tokens that a model would learn badly from a corpus, or never.
 *
 * @example
 * ```ts
 * const { unused, fewDocuments } = await audit(tokenizer, ["corpus"]);
 * console.log(unused.map((id) => tokenizer.idToToken(id)));
 * ```
 */
export function audit(
  tokenizer: Tokenizer,
  inputs: readonly string[],
  options: AuditOptions = {},
): Promise<Audit> {
  const exclude = [...(options.exclude ?? []), ...(options.html ? [options.html] : [])];
  return withRun({ ...options, exclude }, async (run) => {
    const { html } = checkOptions(AUDIT_OPTIONS, options);
    if (html !== null) await checkWritable(html, "file");
    const corpus = await openCorpus(inputs, options, readContextOf(run));
    return auditOpened(tokenizer, corpus, options, run);
  });
}

export async function auditOpened(
  tokenizer: Tokenizer,
  corpus: Corpus,
  options: AuditOptions,
  run: LocalRun,
): Promise<Audit> {
  const { minUses, minDocuments, html } = checkOptions(AUDIT_OPTIONS, options);
  const usage = await encodePhase(tokenizer, corpus, options, run);
  const { tokens, totals } = usage;
  const { vocabSize } = tokenizer;
  if (totals.documents < minDocuments) {
    run.reporter.say(
      "warning",
      `the text has fewer than ${minDocuments} documents, so every token that occurs is in too few`,
      "a text file is one document, unless `documents` or `separator` divides it",
    );
  }
  if (tokens < minUses * vocabSize) {
    run.reporter.say(
      "warning",
      `the text has ${formatCount(tokens)} tokens, too few to use each of ${formatCount(vocabSize)} as often as \`minUses\` asks`,
      "audit on the text that the model will be trained on, or a large sample of it",
    );
  }
  const result: Audit = {
    vocabSize,
    documents: totals.documents,
    bytes: totals.bytes,
    tokens,
    minUses,
    minDocuments,
    ...auditLists(modelOf(tokenizer), usage, { minUses, minDocuments }),
    warnings: run.reporter.summary().warnings,
  };
  if (html !== null) await (await import("./page.ts")).saveAuditPage(result, html);
  return result;
}
