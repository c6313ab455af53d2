import type { EncodeOptions, Tokenizer } from "@pairmill/core";
import {
  checkOptions,
  compressionCurve,
  metricsOf,
  modelOf,
  tokenizerOf,
  tokenLists,
} from "@pairmill/core/internal";
import { isPipe, storedBytesOf } from "../../corpus/files/input-file.ts";
import { type Corpus, openCorpus } from "../../corpus/open-corpus.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { withoutSecrets } from "../../storage/web-location.ts";
import { noTokens } from "../encode/usage.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";
import { withRun } from "../with-run.ts";
import { checkComparison, checkParallel } from "./check.ts";
import type { CorpusResult, Evaluation } from "./evaluation.ts";
import { loadSupported } from "./load-supported.ts";
import { measureGroups } from "./measure-groups.ts";
import { type CompareOptions, EVALUATE_OPTIONS, type EvaluateOptions } from "./options.ts";
import { parityOf } from "./parity.ts";

type Named<Value> = readonly (readonly [name: string, value: Value])[];

/**
 * Measures each tokenizer on each corpus, on all threads and in bounded memory.
 *
 * @param tokenizers Each with the name to show for it. One may be a function that loads it: if that
 * finds it `UNSUPPORTED`, the others are compared without it, with a warning.
 * @param corpora Each with its name and its inputs.
 * @example
 * ```ts
 * const { tokenizers } = await evaluate([["mine", mine]], [["code", ["src"]], ["prose", ["docs"]]]);
 * console.log(tokenizers[0].results[0].bytesPerToken);
 * ```
 */
export function evaluate(
  tokenizers: readonly (readonly [
    name: string,
    tokenizer: Tokenizer | (() => Promise<Tokenizer>),
  ])[],
  corpora: readonly (readonly [name: string, inputs: readonly string[]])[],
  options: EvaluateOptions = {},
): Promise<Evaluation> {
  checkOptions(EVALUATE_OPTIONS, options);
  const { html } = options;
  const exclude = [...(options.exclude ?? []), ...(html === undefined ? [] : [html])];
  return withRun({ ...options, exclude }, async (run) => {
    if (html !== undefined) await checkWritable(html, "file");
    const loaded = await loadSupported(tokenizers, run.reporter);
    const opened: [string, Corpus][] = [];
    for (const [name, inputs] of corpora)
      opened.push([
        withoutSecrets(name),
        await openCorpus(inputs, options, readContextOf(run), "held"),
      ]);
    // A name is often the input itself, and goes into reports that are passed around.
    const named = loaded.map(([name, tokenizer]) => [withoutSecrets(name), tokenizer] as const);
    const evaluation = await evaluateOpened(named, opened, options, run);
    if (html !== undefined) await saveEvaluation(evaluation, html);
    return evaluation;
  });
}

export async function saveEvaluation(evaluation: Evaluation, file: string): Promise<void> {
  await (await import("./page/page.ts")).saveEvaluationPage(evaluation, file);
}

export async function evaluateOpened(
  tokenizers: Named<Tokenizer>,
  corpora: Named<Corpus>,
  options: EncodeOptions & CompareOptions,
  run: LocalRun,
): Promise<Evaluation> {
  const { allowSpecial = false, by = null, byFile = false, parallel } = options;
  const { reporter } = run;
  const files = corpora.flatMap(([, { plan }]) => [...plan.files]);
  checkComparison(tokenizers.length, corpora.length, files.some(isPipe), options);
  const total = files.some(isPipe) ? null : tokenizers.length * storedBytesOf(files);
  let done = 0;
  const finish = reporter.begin("encode");
  const evaluation: Evaluation = { corpora: [], tokenizers: [] };
  function nameOf(corpus: string, group: string | null): string {
    if (by === null && !byFile) return corpus;
    return `${corpora.length > 1 ? `${corpus}: ` : ""}${group ?? `(no ${by})`}`;
  }
  for (const [name, given] of tokenizers) {
    // A copy's tables and cache are let go after its turn, where the caller's would add up.
    const model = { ...modelOf(given) };
    const tokenizer = tokenizerOf(model);
    // The first tokenizer's pass describes the corpora too.
    const keepsText = evaluation.tokenizers.length === 0;
    const settings = { grouping: { by, byFile, keepsText }, allowSpecial };
    const allUses = new Float64Array(tokenizer.vocabSize);
    const results: CorpusResult[] = [];
    for (const corpus of corpora) {
      const tallies = await measureGroups([name, tokenizer], corpus, settings, run, (part) => {
        if (keepsText) reporter.addTotals(part.totals);
        done += part.storedBytes;
        reporter.progress("encode", done, total);
      });
      if (tallies.length === 0) throw noTokens(corpus[0]);
      for (const { group, uses, changesText, text: stats } of tallies) {
        if (keepsText) evaluation.corpora.push(stats.describe(nameOf(corpus[0], group)));
        const text = evaluation.corpora[results.length];
        if (!uses.some(Boolean)) throw noTokens(text.name);
        results.push({
          corpus: text.name,
          ...metricsOf(model, uses, text),
          ...(changesText && { changesText }),
          sample: piecesOf(tokenizer, text.sample, allowSpecial),
        });
        for (const [id, count] of uses.entries()) allUses[id] += count;
      }
    }
    if (parallel && keepsText) checkParallel(evaluation.corpora, reporter);
    const rates = results.map(({ bytesPerToken }) => bytesPerToken);
    const bytes = evaluation.corpora.reduce((sum, corpus) => sum + corpus.bytes, 0);
    evaluation.tokenizers.push({
      name,
      vocabSize: tokenizer.vocabSize,
      results,
      costSpread: Math.max(...rates) / Math.min(...rates),
      curve: compressionCurve(model, allUses, bytes),
      ...tokenLists(model, allUses),
      ...(parallel && { parity: parityOf(results) }),
    });
  }
  finish();
  const { warnings } = reporter.summary();
  return warnings.length > 0 ? { ...evaluation, warnings } : evaluation;
}

function piecesOf(
  tokenizer: Tokenizer,
  text: string,
  allowSpecial: boolean,
): CorpusResult["sample"] {
  const { ids, starts, ends } = tokenizer.encodeWithOffsets(text, { allowSpecial });
  const pieces: CorpusResult["sample"] = [];
  let shown = 0;
  for (const [i, id] of ids.entries()) {
    if (starts[i] >= shown || pieces.length === 0) pieces.push({ text: "", ids: [] });
    const piece = pieces[pieces.length - 1];
    piece.text += text.slice(shown, ends[i]);
    piece.ids.push(id);
    shown = Math.max(shown, ends[i]);
  }
  return pieces;
}
