// The first pass of "the latest N": finds the rank of the Nth latest document.

import { END } from "../../corpus/files/ranges.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { planBytes } from "../../corpus/plan/plan.ts";
import { checkChoice } from "../../corpus/steps/check-choice.ts";
import { Fused } from "../../corpus/steps/fuse.ts";
import { draws } from "../../corpus/steps/sample.ts";
import type { Rank, Step, StepOf } from "../../corpus/steps/step.ts";
import { times } from "../../corpus/steps/time-range.ts";
import { Folder } from "../../storage/folder.ts";
import { identityOf } from "../count/count-plan.ts";
import { keyOf } from "../run/job.ts";
import { type ResumableRun, readContextOf } from "../run/run.ts";
import { BestRanks } from "./best-ranks.ts";

/** Of the file in which a checkpoint keeps the answer. */
const VERSION = 1;

export interface LatestPart extends Corpus, Pick<StepOf<"latest">, "field" | "until" | "seed"> {}

export async function findLeastRank(
  parts: LatestPart[],
  count: number,
  run: ResumableRun,
): Promise<Rank> {
  const key = keyOf([
    count,
    parts.map(({ plan, job, ...asked }) => [
      asked,
      identityOf(job, plan).key,
      plan.files.map((file) => file.path),
    ]),
  ]);
  const folder = run.checkpoint && new Folder(run.checkpoint.location).child("latest");
  const reading = folder?.read(folder.locationOf(`${key}.json`));
  const saved = await reading?.then(parseSaved).catch(() => undefined);
  if (saved) return saved;
  const least = await scan(parts, count, run);
  await folder?.write(`${key}.json`, JSON.stringify({ version: VERSION, least }));
  return least;
}

/** Whatever cannot be used is found again. */
function parseSaved(bytes: Buffer): Rank | undefined {
  const { version, least } = JSON.parse(bytes.toString());
  if (version !== VERSION || least.length !== 2 || !least.every(Number.isFinite)) return undefined;
  return least;
}

async function scan(parts: LatestPart[], count: number, run: ResumableRun): Promise<Rank> {
  const finish = run.reporter.begin("scan");
  const total = parts.reduce((sum, { plan }) => sum + planBytes(plan), 0);
  const best = new BestRanks(count);
  let done = 0;
  for (const { job, plan, field, until, seed } of parts) {
    const steps: Step[] = [...(job.steps ?? []), { op: "time", field, since: null, until }];
    await checkChoice({ ...job, steps }, plan, readContextOf(run));
    const fused = new Fused(steps, job.reading);
    const [timeAt, drawOf] = [times(field, until, job.reading), draws(seed)];
    const needs = { ...run.resources.wholeDocumentNeeds(), places: true };
    for (const file of plan.files) {
      for await (const read of fused.read(file, [[0, END]], needs, run.signal)) {
        const { ends, places = [], parts, records } = await fused.apply(file, read);
        const documents = { file, bytes: Buffer.alloc(0), ends, places, parts, records };
        for (let index = 0; index < ends.length; index++) {
          best.add(timeAt(documents, index), drawOf(documents, index));
        }
        done += read.storedBytes;
        run.reporter.progress("scan", done, total);
      }
    }
  }
  finish();
  return best.least;
}
