import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import { knownTextFields, outerKeys } from "../../corpus/documents/field-path.ts";
import { isObject } from "../../corpus/documents/record-values.ts";
import { addBatch } from "../../corpus/documents/totals.ts";
import { documentLine } from "../../corpus/formats/json/document-line.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { planBytes } from "../../corpus/plan/plan.ts";
import { readCorpus } from "../../corpus/read-corpus.ts";
import { checkChoice } from "../../corpus/steps/check-choice.ts";
import type { Fields } from "../../corpus/steps/documents.ts";
import { showLocation } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";

/** Writes the documents of some jobs to one JSON Lines file, which appears whole or not at all. */
export async function writeDocuments(
  parts: readonly Corpus[],
  output: string,
  run: LocalRun,
): Promise<void> {
  const finish = run.reporter.begin("write");
  const total = parts.reduce((sum, { plan }) => sum + planBytes(plan), 0);
  const needs = { ...run.resources.wholeDocumentNeeds(), fields: "all" as const };
  const { stats } = run.reporter;
  const context = readContextOf(run);
  let done = 0;
  async function* lines(): AsyncGenerator<Uint8Array> {
    for (const { job, plan } of parts) {
      await checkChoice(job, plan, context);
      for await (const { file, batch, textOf } of readCorpus({ job, plan }, needs, context)) {
        const textKeys = knownTextFields(file, job.reading).map(outerKeys);
        let json = "";
        for (const index of batch.ends.keys()) {
          const record = textKeys.reduce(without, batch.records?.[index] ?? {});
          json += documentLine(textOf(index), record, ["text"]);
        }
        yield Buffer.from(json);
        addBatch(stats, batch);
        done += batch.storedBytes;
        run.reporter.progress("write", done, total || null);
      }
    }
    if (stats.documents > 0) return;
    const problem = `no document is left for ${showLocation(output)}: ${formatCount(stats.filteredDocuments)} were filtered out`;
    throw new PairmillError("EMPTY_INPUT", problem, { hint: "loosen the conditions" });
  }
  await storageFor(output).put(output, lines(), { signal: run.signal });
  finish();
}

/** A step may have changed the text, so the field that it came from is left out. */
function without(record: Fields, [key, ...deeper]: readonly string[]): Fields {
  if (key === undefined || (key === "text" && deeper.length === 0)) return record;
  const { [key]: inner, ...rest } = record;
  return deeper.length > 0 && isObject(inner) ? { ...record, [key]: without(inner, deeper) } : rest;
}
