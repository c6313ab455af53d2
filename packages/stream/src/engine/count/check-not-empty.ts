import { PairmillError } from "@pairmill/core";
import { formatCount } from "@pairmill/core/internal";
import type { Plan } from "../../corpus/plan/plan.ts";
import { showLocation } from "../../storage/location.ts";
import { type Counted, totalsOf } from "../counts/counted.ts";
import type { Job } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";

const CHECK_READING = "check the input, and the options that say how to read it";

/** Refuses counts of no words, and an input that added nothing though no step was choosing. */
export async function checkNotEmpty(
  counted: Counted,
  job: Job,
  plan: Plan,
  run: LocalRun,
): Promise<void> {
  const { words, bytes, skippedDocuments, filteredDocuments } = totalsOf(counted);
  const { files, inputs = [] } = plan;
  const subject = files.length === 1 ? showLocation(files.get(0).location) : "the inputs";
  if (bytes === 0 && filteredDocuments > 0) {
    const { checkChoice } = await import("../../corpus/steps/check-choice.ts");
    await checkChoice(job, plan, { signal: run.signal, tempDir: run.resources.tempDir });
    const problem = `no document of ${subject} was kept: ${formatCount(filteredDocuments)} filtered out`;
    throw empty(problem, "loosen the conditions, or sample more");
  }
  if (words === 0) {
    const skipped = `: ${formatCount(skippedDocuments)} records or lines were skipped`;
    const why = skippedDocuments > 0 ? skipped : "";
    if (bytes === 0) throw empty(`${subject} gave no text${why}`, CHECK_READING);
    const hint = "give some text that is more than special tokens and space";
    throw empty(`${subject} gave no words${why}`, hint);
  }
  if (job.steps) return;
  const textless = pathsWithoutText(counted);
  const idle = inputs.find(
    ({ paths }) => paths.length > 0 && paths.every((path) => textless.has(path)),
  );
  if (!idle) return;
  throw empty(`${showLocation(idle.location)} gave no text`, `leave it out; or ${CHECK_READING}`);
}

function pathsWithoutText({ files }: Counted): Set<string> {
  const paths = new Set<string>();
  for (const { covers } of files) {
    for (const { path, textBytes } of covers) if (textBytes === 0) paths.add(path);
  }
  // Another part of the same file may have had text.
  for (const { covers } of paths.size > 0 ? files : []) {
    for (const { path, textBytes } of covers) if (textBytes > 0) paths.delete(path);
  }
  return paths;
}

const empty = (problem: string, hint: string): Error =>
  new PairmillError("EMPTY_INPUT", problem, { hint });
