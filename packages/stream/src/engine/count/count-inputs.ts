import { releaseIfMany, tidyIfMany } from "../../corpus/plan/listed-files.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import { type Counted, sumCounted, totalsOf } from "../counts/counted.ts";
import { loadGiven } from "../counts/given-counts.ts";
import type { CountsFile } from "../counts/info.ts";
import { JobCounts } from "../counts/job-counts.ts";
import { type Job, keyOf } from "../run/job.ts";
import { readContextOf } from "../run/run.ts";
import { checkNotEmpty } from "./check-not-empty.ts";
import { type ClusterRun, holdsOneShare } from "./cluster.ts";
import { countPlan } from "./count-plan.ts";
import type { PlannedInputs } from "./plan-inputs.ts";

/** The count phase: the counts of the text, and those that were given. */
export async function countInputs(
  { plan, given, named }: PlannedInputs,
  asked: Job,
  run: ClusterRun,
): Promise<Counted> {
  const finish = run.reporter.begin("count");
  const job = await scoped(asked, plan, run);
  const parts = [await loadGiven(given, run)];
  if (plan.files.length > 0) {
    if (job.steps) await checkFirstRun(job, plan, run);
    const text = await (run.cluster?.count(job, plan, run) ?? countPlan(job, plan, run));
    const texts = [{ job, plan, bytes: totalsOf(text).bytes, weight: 1 }];
    parts.push({ ...text, files: await portable(text.files, job, plan), texts });
  }
  const counted = sumCounted(parts);
  if (!holdsOneShare(run.cluster)) await checkNotEmpty(counted, job, plan, run);
  await releaseIfMany(plan.files);
  Object.assign(run.reporter.stats, totalsOf(counted));
  finish();
  return { ...counted, family: keyOf([job, named]) };
}

async function scoped(job: Job, plan: Plan, run: ClusterRun): Promise<Job> {
  if (!job.steps) return job;
  const { hasNewSpellings } = await import("../../corpus/steps/new-spellings.ts");
  if (!(await hasNewSpellings(job, plan, readContextOf(run)))) return job;
  return { ...job, scope: `${job.scope ?? ""} spellings` };
}

/** The check may read much text, which a run that has all its counts saved must not. */
async function checkFirstRun(job: Job, plan: Plan, run: ClusterRun): Promise<void> {
  if (run.checkpoint && !(await new JobCounts(run.checkpoint.location, job).isEmpty())) return;
  const { checkChoice } = await import("../../corpus/steps/check-choice.ts");
  await checkChoice(job, plan, readContextOf(run));
}

/** Drops this machine's paths and file versions, so that every machine writes the same bytes. */
async function portable(files: CountsFile[], { steps }: Job, plan: Plan): Promise<CountsFile[]> {
  const corpus = keyOf(plan.files.map((file) => [file.path, file.size]));
  // A module is known by its hash, wherever it lies.
  const chosen = steps && { steps: keyOf(steps.map((step) => ({ ...step, url: null }))) };
  const portableFiles: CountsFile[] = [];
  for (const file of files) {
    await tidyIfMany(plan.files);
    const covers = file.covers.map(({ location, version, ...cover }) => ({
      ...cover,
      corpus,
      ...chosen,
    }));
    portableFiles.push({ ...file, covers });
  }
  return portableFiles;
}
