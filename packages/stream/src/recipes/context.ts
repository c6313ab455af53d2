import type { ExtendOptions } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import { isPipe } from "../corpus/files/input-file.ts";
import type { Guard } from "../engine/run/guard.ts";
import type { Run } from "../engine/run/run.ts";
import { checkWritable } from "../storage/check-writable.ts";
import { resolveLocation, showLocation } from "../storage/location.ts";
import { Lessons } from "./lessons.ts";
import type { Source, Stream } from "./operator.ts";
import type { RecipeSettings } from "./recipe.ts";
import { Tallies } from "./tallies.ts";

/** What the operators of one run share. */
export class Context {
  readonly tallies: Tallies = new Tallies(this);
  readonly lessons: Lessons = new Lessons(this);
  /** Which node writes each location. */
  readonly outputs: Map<string, string> = new Map();
  readonly #pipeReaders = new Map<string, string>();
  readonly #runs = new Map<string, Run>();

  /** A recipe that `isPlain` stands for one call with flags, and reports as that call. */
  constructor(
    readonly settings: RecipeSettings & ExtendOptions & { guard?: Guard },
    readonly run: Run,
    readonly isPlain: boolean,
  ) {}

  get hasPipes(): boolean {
    return this.#pipeReaders.size > 0;
  }

  /** Where a node reports what it does and finds. */
  runOf(id: string): Run {
    const run = this.isPlain ? this.run : (this.#runs.get(id) ?? this.run.forNode(id));
    this.#runs.set(id, run);
    return run;
  }

  /** Claims a location for a node's output, and keeps it out of every source's folder walks. */
  async claim(id: string, output: string, kind: "file" | "folder"): Promise<string> {
    const location = resolveLocation(output);
    const other = this.outputs.get(location);
    if (other !== undefined) {
      throw invalidOption(
        `"${other}" writes ${showLocation(location)} too`,
        "give each node an output of its own",
      );
    }
    this.outputs.set(location, id);
    this.run.exclude.push(location);
    if (this.run.cluster?.leads !== false) await checkWritable(location, kind);
    return location;
  }

  async checkNotRead(output: string, streams: readonly Stream[]): Promise<void> {
    for (const { source } of streams) {
      // A word-tab-count file does not say what it covers, so it could be added to itself unseen.
      const { plan, given } = await source.open();
      if ([...plan.files, ...given.tsv].some((file) => file.location === output)) {
        throw invalidOption(
          `${showLocation(output)} is both an input and the output`,
          this.isPlain
            ? "give -o another name, such as corpus.counts"
            : "give the output another name",
        );
      }
    }
  }

  /** Notes that something will read a source through, which a pipe allows once. */
  async willRead(source: Source, reader: string): Promise<void> {
    for (const { location } of (await source.open()).plan.files.filter(isPipe)) {
      if ((this.#pipeReaders.get(location) ?? reader) !== reader) {
        throw invalidOption(
          `${showLocation(location)} can be read only once, and the recipe needs it twice`,
          "save it to a file, and name that",
        );
      }
      this.#pipeReaders.set(location, reader);
    }
  }
}
