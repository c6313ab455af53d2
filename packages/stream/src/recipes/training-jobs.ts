import type { Tokenizer } from "@pairmill/core";
import type { TrainSettings } from "@pairmill/core/internal";
import type { ClusterRun } from "../engine/count/cluster.ts";
import { type Counted, totalsOf } from "../engine/counts/counted.ts";
import { learnCounted } from "../engine/learn/learn-counted.ts";
import type { TrainingJob } from "../engine/learn/learn-many.ts";
import type { Context } from "./context.ts";
import { once } from "./once.ts";
import type { Lazy } from "./operator.ts";

interface PendingJob {
  counted: Lazy<Counted>;
  settings: TrainSettings;
  run: ClusterRun;
}

/** The tokenizers that a recipe's results need, gathered so that they are learned side by side. */
export class TrainingJobs {
  readonly #context: Context;
  readonly #jobs: PendingJob[] = [];
  readonly #started = once(() => this.#start());
  /** Superwords take all the threads, so such jobs go last, and one at a time. */
  #turn: Promise<unknown> | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get settings(): TrainSettings[] {
    return this.#jobs.map((job) => job.settings);
  }

  request(id: string, counted: Lazy<Counted>, settings: TrainSettings): Lazy<Tokenizer> {
    const job = { counted, settings, run: this.#context.runOf(id) };
    this.#jobs.push(job);
    return async () => {
      // A job whose counting failed was not started, and `counted` throws that failure.
      const started = await this.#started();
      const learned = started.get(job);
      if (learned) return learned;
      const before = this.#turn ?? Promise.allSettled(started.values());
      const here = before.then(async () => learnCounted(await counted(), settings, job.run));
      this.#turn = here.catch(() => undefined);
      return here;
    };
  }

  /** A lone job is not started here: it is learned on this thread when its result is wanted. */
  async #start(): Promise<Map<PendingJob, Promise<Tokenizer>>> {
    const ready = new Map<PendingJob, TrainingJob>();
    for (const job of this.#jobs) {
      const counted = await job.counted().catch(() => undefined);
      if (!counted) continue;
      Object.assign(job.run.reporter.stats, totalsOf(counted));
      if (!job.settings.learning.superwords) ready.set(job, { ...job, counted });
    }
    if (ready.size === 0 || this.#jobs.length < 2) return new Map();
    const { learnMany } = await import("../engine/learn/learn-many.ts");
    const learned = learnMany([...ready.values()], this.#context.run);
    return new Map([...ready.keys()].map((job, index) => [job, learned[index]]));
  }
}
