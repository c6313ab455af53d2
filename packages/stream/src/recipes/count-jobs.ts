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
  opened: PlannedInputs;
  counted: Lazy<Counted>;
}

/** All the counting that a recipe's results request for. What two request for is counted once. */
export class CountJobs {
  readonly #context: Context;
  readonly #countJobs = new Map<string, CountJob>();
  /** A cluster that has fallen silent is not waited for again with each source. */
  #timeout: PairmillError | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get all(): CountJob[] {
    return [...this.#countJobs.values()];
  }

  async request(branch: Branch, words: WordSettings): Promise<Lazy<Counted>> {
    const { source, stages } = branch;
    const key = keyOf([source.id, stages, words]);
    const known = this.#countJobs.get(key);
    if (known) return known.counted;

    const opened = await source.open();
    const run = this.#context.runOf(branch.nodes.join(" > "));
    checkGiven(opened, words, stages.length > 0, run);
    await this.#context.willRead(source, key);
    const scope = this.#sharesFiles(branch, words, opened) ? { scope: source.id } : {};
    const counted = once(async () => {
      if (this.#timeout && opened.plan.files.length > 0) throw this.#timeout;
      const job = { reading: source.reading, steps: await stepsFor(branch), words, ...scope };
      return countInputs(opened, job, run);
    });
    this.#countJobs.set(key, { branch, words, opened, counted });
    return counted;
  }

  /** One at a time, each on all the threads. A failure is kept for those who requested. */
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

  /** Two corpora of one job that overlap would each tidy the other's saved counts away. */
  #sharesFiles({ source, stages }: Branch, words: WordSettings, { plan }: PlannedInputs): boolean {
    const job = keyOf([source.reading, stages, words]);
    const alike = this.all.filter(
      (other) => keyOf([other.branch.source.reading, other.branch.stages, other.words]) === job,
    );
    const theirs = new Set(
      alike.flatMap(({ opened }) => opened.plan.files.map((file) => file.location)),
    );
    return plan.files.some((file) => theirs.has(file.location));
  }
}
