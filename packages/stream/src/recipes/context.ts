import type { ExtendOptions } from "@pairmill/core";
import { invalidOption } from "@pairmill/core/internal";
import { isPipe } from "../corpus/files/input-file.ts";
import type { Plan } from "../corpus/plan/plan.ts";
import type { ClusterRun } from "../engine/count/cluster.ts";
import { checkNotAnInput } from "../engine/count/plan-inputs.ts";
import { checkWritable } from "../storage/check-writable.ts";
import { resolveLocation, showLocation } from "../storage/location.ts";
import { CountJobs } from "./count-jobs.ts";
import type { RecipeSettings } from "./node.ts";
import type { Branch } from "./operator.ts";
import { TrainingJobs } from "./training-jobs.ts";

/** What the operators of one run share. */
export class Context {
  readonly countJobs: CountJobs = new CountJobs(this);
  readonly trainingJobs: TrainingJobs = new TrainingJobs(this);
  /** Which node writes each location. */
  readonly outputs: Map<string, string> = new Map();
  readonly #pipeReaders = new Map<string, string>();
  readonly #runs = new Map<string, ClusterRun>();

  constructor(
    readonly settings: RecipeSettings & ExtendOptions,
    readonly run: ClusterRun,
  ) {}

  get hasPipes(): boolean {
    return this.#pipeReaders.size > 0;
  }

  /** The run with a reporter of the node's own. */
  runOf(id: string): ClusterRun {
    const run = this.#runs.get(id) ?? { ...this.run, reporter: this.run.reporter.forNode(id) };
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

  async checkNotRead(output: string, branches: readonly Branch[]): Promise<void> {
    for (const { source } of branches) checkNotAnInput(output, await source.open());
  }

  /** Records a full read of a plan, and refuses a second read of a pipe. */
  willRead(plan: Plan, reader: string): void {
    for (const { location } of plan.files.filter(isPipe)) {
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
