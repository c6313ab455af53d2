import { type EncodeOptions, PairmillError, type Tokenizer } from "@pairmill/core";
import {
  checkOptions,
  compressionCurve,
  invalidOption,
  metricsOf,
  modelOf,
  tokenLists,
} from "@pairmill/core/internal";
import { isPipe, storedBytesOf } from "../../corpus/files/input-file.ts";
import { type Corpus, openCorpus } from "../../corpus/open-corpus.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { withoutSecrets } from "../../storage/web-location.ts";
import { encodeCorpus } from "../encode/encode-corpus.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";
import { withRun } from "../with-run.ts";
import type { CorpusResult, Evaluation } from "./evaluation.ts";
import { loadSupported } from "./load-supported.ts";
import { EVALUATE_OPTIONS, type EvaluateOptions } from "./options.ts";
import { TextStats } from "./text-stats.ts";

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
    if (html !== undefined) await savePage(evaluation, html);
    return evaluation;
  });
}

export async function savePage(evaluation: Evaluation, file: string): Promise<void> {
  await (await import("./page/page.ts")).saveEvaluationPage(evaluation, file);
}

export async function evaluateOpened(
  tokenizers: Named<Tokenizer>,
  corpora: Named<Corpus>,
  { allowSpecial = false }: EncodeOptions,
  run: LocalRun,
): Promise<Evaluation> {
  const files = corpora.flatMap(([, { plan }]) => plan.files);
  checkComparison(tokenizers.length, corpora.length, files.some(isPipe));
  const total = files.some(isPipe) ? null : tokenizers.length * storedBytesOf(files);
  let done = 0;
  const finish = run.reporter.begin("encode");
  const evaluation: Evaluation = { corpora: [], tokenizers: [] };
  for (const [name, tokenizer] of tokenizers) {
    const model = modelOf(tokenizer);
    // The first tokenizer's pass describes the corpora too.
    const keepsText = evaluation.tokenizers.length === 0;
    const encoding = {
      model,
      name,
      allowSpecial,
      dtype: "uint32",
      bosId: null,
      eosId: null,
      keepsText,
    } as const;
    const allUses = new Float64Array(tokenizer.vocabSize);
    const results: CorpusResult[] = [];
    for (const [index, [corpusName, corpus]] of corpora.entries()) {
      const uses = new Float64Array(tokenizer.vocabSize);
      const textStats = new TextStats();
      for await (const part of encodeCorpus(corpus, encoding, run)) {
        countUses(part.ids, uses);
        for (const text of part.texts) textStats.add(text, text.open);
        if (keepsText) run.reporter.addTotals(part.totals);
        done += part.storedBytes;
        run.reporter.progress("encode", done, total);
      }
      if (!uses.some(Boolean)) {
        throw new PairmillError("EMPTY_INPUT", `${corpusName} gave no tokens`, {
          hint: "check the input, and the options that say how to read it and what to keep",
        });
      }
      evaluation.corpora[index] ??= textStats.describe(corpusName);
      const text = evaluation.corpora[index];
      const sample = piecesOf(tokenizer, text.sample, allowSpecial);
      results.push({ corpus: corpusName, ...metricsOf(model, uses, text), sample });
      for (const [id, count] of uses.entries()) allUses[id] += count;
    }
    const rates = results.map(({ bytesPerToken }) => bytesPerToken);
    const bytes = evaluation.corpora.reduce((sum, corpus) => sum + corpus.bytes, 0);
    evaluation.tokenizers.push({
      name,
      vocabSize: tokenizer.vocabSize,
      results,
      costSpread: Math.max(...rates) / Math.min(...rates),
      curve: compressionCurve(model, allUses, bytes),
      ...tokenLists(model, allUses),
    });
  }
  finish();
  const { warnings } = run.reporter.summary();
  return warnings.length > 0 ? { ...evaluation, warnings } : evaluation;
}

function checkComparison(tokenizers: number, corpora: number, hasPipe: boolean): void {
  if (tokenizers === 0 || corpora === 0) {
    throw invalidOption(
      "there is nothing to compare",
      "give at least one tokenizer and one corpus",
    );
  }
  if (hasPipe && tokenizers > 1) {
    throw invalidOption(
      "a pipe cannot be read once for each tokenizer",
      "save the text to a file first",
    );
  }
}

function countUses(ids: ArrayLike<number>, uses: Float64Array): void {
  for (let i = 0; i < ids.length; i++) uses[ids[i]]++;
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
