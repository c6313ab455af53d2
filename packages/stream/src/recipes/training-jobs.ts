import type { Tokenizer } from "@pairmill/core";
import type { TrainSettings } from "@pairmill/core/internal";
import type { ClusterRun } from "../engine/count/cluster.ts";
import { type Counted, totalsOf } from "../engine/counts/counted.ts";
import { learnCounted } from "../engine/learn/learn-counted.ts";
import type { TrainingJob } from "../engine/learn/learn-many.ts";
import type { Context } from "./context.ts";
import { once } from "./once.ts";
import type { Lazy } from "./operator.ts";

interface Request {
  counted: Lazy<Counted>;
  settings: TrainSettings;
  run: ClusterRun;
}

/** All the tokenizers that a recipe's results request for, so that they can be learned side by side. */
export class TrainingJobs {
  readonly #context: Context;
  readonly #requested: Request[] = [];
  readonly #started = once(() => this.#start());

  constructor(context: Context) {
    this.#context = context;
  }

  request(id: string, counted: Lazy<Counted>, settings: TrainSettings): Lazy<Tokenizer> {
    const requested = { counted, settings, run: this.#context.runOf(id) };
    this.#requested.push(requested);
    return async () => {
      // Counts that failed throw here.
      const learned = (await this.#started()).get(requested);
      return learned ?? learnCounted(await counted(), settings, requested.run);
    };
  }

  /** Starts none if there is only one: that is learned on this thread, when it is wanted. */
  async #start(): Promise<Map<Request, Promise<Tokenizer>>> {
    const ready = new Map<Request, TrainingJob>();
    for (const requested of this.#requested) {
      const counted = await requested.counted().catch(() => undefined);
      if (!counted) continue;
      Object.assign(requested.run.reporter.stats, totalsOf(counted));
      ready.set(requested, { ...requested, counted });
    }
    if (ready.size < 2) return new Map();
    const { learnMany } = await import("../engine/learn/learn-many.ts");
    const learned = learnMany([...ready.values()], this.#context.run);
    return new Map([...ready.keys()].map((requested, index) => [requested, learned[index]]));
  }
}
