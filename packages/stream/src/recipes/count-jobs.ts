import { PairmillError } from "@pairmill/core";
import type { WordSettings } from "@pairmill/core/internal";
import { countInputs } from "../engine/count/count-inputs.ts";
import { checkGiven, type PlannedInputs } from "../engine/count/plan-inputs.ts";
import { type Counted, sumCounted, totalsOf } from "../engine/counts/counted.ts";
import { keyOf } from "../engine/run/job.ts";
import type { Context } from "./context.ts";
import { stepsFor } from "./flows.ts";
import { once } from "./once.ts";
import type { Branch, Lazy } from "./operator.ts";

/** The counts of one branch under one set of word settings. */
export interface CountJob {
  branch: Branch;
  words: WordSettings;
  planned: PlannedInputs;
  counted: Lazy<Counted>;
}

/** The counting that a recipe's results need. A job that several of them need runs once. */
export class CountJobs {
  readonly #context: Context;
  readonly #jobs = new Map<string, CountJob>();
  /** After one job times out on a cluster, the others fail at once rather than wait as long. */
  #timeout: PairmillError | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get all(): CountJob[] {
    return [...this.#jobs.values()];
  }

  async request(branch: Branch, words: WordSettings): Promise<Lazy<Counted>> {
    const { source, stages } = branch;
    const key = keyOf([source.id, stages, words]);
    const known = this.#jobs.get(key);
    if (known) return known.counted;

    const planned = await source.open();
    const run = this.#context.runOf(branch.nodes.join(" > "));
    checkGiven(planned, words, stages.length > 0, run);
    this.#context.willRead(planned.plan, key);
    const scope = this.#sharesFiles(branch, words, planned) ? { scope: source.id } : {};
    const counted = once(async () => {
      if (this.#timeout && planned.plan.files.length > 0) throw this.#timeout;
      const job = { reading: source.reading, steps: await stepsFor(branch), words, ...scope };
      return countInputs(planned, job, run);
    });
    this.#jobs.set(key, { branch, words, planned, counted });
    return counted;
  }

  /** Runs the jobs one at a time, each on all threads. A failure is thrown to its requesters. */
  async countAll(): Promise<void> {
    const { run } = this.#context;
    const parts: Counted[] = [];
    for (const { counted } of this.all) {
      await counted().then(
        (part) => parts.push(part),
        (error) => {
          run.signal?.throwIfAborted();
          if (error instanceof PairmillError && error.code === "TIMEOUT") this.#timeout = error;
        },
      );
    }
    Object.assign(run.reporter.stats, totalsOf(sumCounted(parts)));
  }

  /** Sources that overlap need a checkpoint folder each, or each would delete the other's counts. */
  #sharesFiles({ source, stages }: Branch, words: WordSettings, { plan }: PlannedInputs): boolean {
    const job = keyOf([source.reading, stages, words]);
    const alike = this.all.filter(
      (other) => keyOf([other.branch.source.reading, other.branch.stages, other.words]) === job,
    );
    const theirs = new Set(
      alike.flatMap(({ planned }) => [...planned.plan.files].map((file) => file.location)),
    );
    return plan.files.some((file) => theirs.has(file.location));
  }
}
