import type { Tokenizer } from "@pairmill/core";
import type { TrainSettings } from "@pairmill/core/internal";
import { type Counted, totalsOf } from "../engine/counts/counted.ts";
import { learnCounted } from "../engine/learn/learn-counted.ts";
import type { Lesson } from "../engine/learn/learn-many.ts";
import type { Run } from "../engine/run/run.ts";
import type { Context } from "./context.ts";
import { once } from "./once.ts";
import type { Lazy } from "./operator.ts";

interface Asked {
  counted: Lazy<Counted>;
  settings: TrainSettings;
  run: Run;
}

/** All the tokenizers that a recipe's results ask for, so that they can be learned side by side. */
export class Lessons {
  readonly #context: Context;
  readonly #asked: Asked[] = [];
  readonly #started = once(() => this.#start());

  constructor(context: Context) {
    this.#context = context;
  }

  ask(id: string, counted: Lazy<Counted>, settings: TrainSettings): Lazy<Tokenizer> {
    const asked = { counted, settings, run: this.#context.runOf(id) };
    this.#asked.push(asked);
    return async () => {
      // Counts that failed throw here.
      const learned = (await this.#started()).get(asked);
      return learned ?? learnCounted(await counted(), settings, asked.run);
    };
  }

  /** Starts none if there is only one: that is learned on this thread, when it is wanted. */
  async #start(): Promise<Map<Asked, Promise<Tokenizer>>> {
    const ready = new Map<Asked, Lesson>();
    for (const asked of this.#asked) {
      const counted = await asked.counted().catch(() => undefined);
      if (!counted) continue;
      Object.assign(asked.run.found, totalsOf(counted));
      ready.set(asked, { ...asked, counted });
    }
    if (ready.size < 2) return new Map();
    const { learnMany } = await import("../engine/learn/learn-many.ts");
    const learned = learnMany([...ready.values()], this.#context.run);
    return new Map([...ready.keys()].map((asked, index) => [asked, learned[index]]));
  }
}
