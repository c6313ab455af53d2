// The first pass of "the latest N": finds the rank of the Nth latest document.
import { identityOf, planBytes } from "../count/count-plan.ts";
import { END, type Plan } from "../plan/plan.ts";
import { keyOf } from "../run/job.ts";
import type { Run } from "../run/run.ts";
import { joinLocation } from "../storage/location.ts";
import { readWhole } from "../storage/read-whole.ts";
import { storageFor } from "../storage/storage-for.ts";
import { checkChoice } from "./check-choice.ts";
import { Fused } from "./fuse.ts";
import { type DocumentJob, wholeDocuments } from "./read-job.ts";
import { lots } from "./sample.ts";
import type { Rank, Step, StepOf } from "./step.ts";
import { times } from "./time-range.ts";

/** Of the file in which a checkpoint keeps the answer. */
const VERSION = 1;
/** Below every document's rank, and still JSON. */
const LOWEST: Rank = [-Number.MAX_VALUE, 0];

export interface LatestPart extends Pick<StepOf<"latest">, "field" | "until" | "seed"> {
  job: DocumentJob;
  plan: Plan;
}

export async function findLeastRank(parts: LatestPart[], count: number, run: Run): Promise<Rank> {
  const key = keyOf([
    count,
    parts.map(({ plan, job, ...asked }) => [
      asked,
      identityOf(job, plan).key,
      plan.files.map((file) => file.path),
    ]),
  ]);
  const location =
    run.checkpoint && joinLocation(joinLocation(run.checkpoint.location, "latest"), `${key}.json`);
  const saved =
    location &&
    (await readWhole(storageFor(location).get(location))
      .then(parseSaved)
      .catch(() => undefined));
  if (saved) return saved;
  const least = await scan(parts, count, run);
  if (location) {
    await storageFor(location).put(location, [
      Buffer.from(JSON.stringify({ version: VERSION, least })),
    ]);
  }
  return least;
}

/** Whatever cannot be used is found again. */
function parseSaved(bytes: Uint8Array): Rank | undefined {
  const { version, least } = JSON.parse(Buffer.from(bytes).toString());
  return version === VERSION && least.length === 2 && least.every(Number.isFinite)
    ? least
    : undefined;
}

async function scan(parts: LatestPart[], count: number, run: Run): Promise<Rank> {
  const finish = run.begin("scan");
  const total = parts.reduce((sum, { plan }) => sum + planBytes(plan), 0);
  const best = new BestRanks(count);
  let done = 0;
  for (const { job, plan, field, until, seed } of parts) {
    const steps: Step[] = [...(job.steps ?? []), { op: "time", field, since: null, until }];
    await checkChoice({ ...job, steps }, plan, {
      signal: run.signal,
      warn: (...news) => run.say("warning", ...news),
    });
    const fused = new Fused(steps, job.reading);
    const [timeAt, lotOf] = [times(field, until, job.reading), lots(seed)];
    const needs = { ...wholeDocuments(run), places: true };
    for (const file of plan.files) {
      for await (const read of fused.read(file, [[0, END]], needs, run.signal)) {
        const { ends, places = [], parts, records } = await fused.apply(file, read);
        const documents = { file, bytes: Buffer.alloc(0), ends, places, parts, records };
        for (let index = 0; index < ends.length; index++) {
          best.add(timeAt(documents, index), lotOf(documents, index));
        }
        done += read.storedBytes;
        run.progress("scan", done, total);
      }
    }
  }
  finish();
  return best.least;
}

/** The highest ranks so far, as a min-heap in two columns: 16 bytes a document that is kept. */
class BestRanks {
  readonly #times: number[] = [];
  readonly #lots: number[] = [];

  constructor(private readonly count: number) {}

  get least(): Rank {
    return this.#times.length < this.count ? LOWEST : [this.#times[0], this.#lots[0]];
  }

  add(time: number, lot: number): void {
    if (this.#times.length === this.count) {
      if (this.#isBelow(0, time, lot)) this.#sink(0, time, lot);
      return;
    }
    this.#times.push(time);
    this.#lots.push(lot);
    if (this.#times.length < this.count) return;
    for (let at = (this.count >> 1) - 1; at >= 0; at--)
      this.#sink(at, this.#times[at], this.#lots[at]);
  }

  #isBelow(at: number, time: number, lot: number): boolean {
    return this.#times[at] < time || (this.#times[at] === time && this.#lots[at] < lot);
  }

  #sink(from: number, time: number, lot: number): void {
    const [times, lots] = [this.#times, this.#lots];
    let hole = from;
    for (let child = 2 * hole + 1; child < this.count; child = 2 * hole + 1) {
      if (child + 1 < this.count && this.#isBelow(child + 1, times[child], lots[child])) child++;
      if (!this.#isBelow(child, time, lot)) break;
      times[hole] = times[child];
      lots[hole] = lots[child];
      hole = child;
    }
    times[hole] = time;
    lots[hole] = lot;
  }
}
