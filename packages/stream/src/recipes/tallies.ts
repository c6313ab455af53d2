import { PairmillError } from "@pairmill/core";
import { invalidOption, type WordSettings } from "@pairmill/core/internal";
import { checkGiven, countInputs, type OpenSource } from "../engine/count/count-inputs.ts";
import { type Counted, sumCounted, totalsOf } from "../engine/counts/counted.ts";
import { keyOf } from "../engine/run/job.ts";
import { showLocation } from "../storage/location.ts";
import type { Context } from "./context.ts";
import { stepsFor } from "./flows.ts";
import { once } from "./once.ts";
import type { Lazy, Stream } from "./operator.ts";

/** The counts of one stream under one set of word settings. */
export interface Tally {
  stream: Stream;
  words: WordSettings;
  opened: OpenSource;
  counted: Lazy<Counted>;
}

/** All the counting that a recipe's results ask for. What two ask for is counted once. */
export class Tallies {
  readonly #context: Context;
  readonly #tallies = new Map<string, Tally>();
  /** A cluster that has fallen silent is not waited for again with each source. */
  #timeout: PairmillError | undefined;

  constructor(context: Context) {
    this.#context = context;
  }

  get all(): Tally[] {
    return [...this.#tallies.values()];
  }

  async ask(stream: Stream, words: WordSettings): Promise<Lazy<Counted>> {
    const { source, stages } = stream;
    const key = keyOf([source.id, stages, words]);
    const known = this.#tallies.get(key);
    if (known) return known.counted;

    const opened = await source.open();
    const run = this.#context.runOf(stream.nodes.join(" > "));
    checkGiven(opened, words, run);
    const [given] = [...opened.given.binary, ...opened.given.tsv];
    if (given && stages.length > 0) {
      const problem = `${showLocation(given.location)} holds counts, not documents to choose from or change`;
      throw invalidOption(problem, "choose as you count, and then use the counts as they are");
    }
    await this.#context.willRead(source, key);
    const scope = this.#sharesFiles(stream, words, opened) ? { scope: source.id } : {};
    const counted = once(async () => {
      if (this.#timeout && opened.plan.files.length > 0) throw this.#timeout;
      const job = { reading: source.reading, steps: await stepsFor(stream), words, ...scope };
      return countInputs(opened, job, run);
    });
    this.#tallies.set(key, { stream, words, opened, counted });
    return counted;
  }

  /** One at a time, each on all the threads. A failure is kept for those who asked. */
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
    Object.assign(run.found, totalsOf(sumCounted(parts)));
  }

  /** Two corpora of one job that overlap would each tidy the other's saved counts away. */
  #sharesFiles({ source, stages }: Stream, words: WordSettings, { plan }: OpenSource): boolean {
    const job = keyOf([source.reading, stages, words]);
    const alike = this.all.filter(
      (other) => keyOf([other.stream.source.reading, other.stream.stages, other.words]) === job,
    );
    const theirs = new Set(
      alike.flatMap(({ opened }) => opened.plan.files.map((file) => file.location)),
    );
    return plan.files.some((file) => theirs.has(file.location));
  }
}
