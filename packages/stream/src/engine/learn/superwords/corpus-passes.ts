// A pass over the corpus is a counting job with other words, so it spills, resumes and is shared
// among machines as counting is.
import {
  type Counts,
  checkSameText,
  type TextPass,
  type TextSource,
  WEIGHT_SCALE,
  type WordSettings,
} from "@pairmill/core/internal";
import { sumTotals } from "../../../corpus/documents/totals.ts";
import { planBytes } from "../../../corpus/plan/plan.ts";
import { Folder } from "../../../storage/folder.ts";
import type { ClusterRun } from "../../count/cluster.ts";
import { countPlan } from "../../count/count-plan.ts";
import { type Counted, type CountedText, sumCounted } from "../../counts/counted.ts";
import { JobCounts } from "../../counts/job-counts.ts";
import { mixCounted } from "../../counts/mix.ts";
import { passFile } from "../../counts/pass-file.ts";
import type { Job } from "../../run/job.ts";
import type { PassContext } from "../passes/disk-store.ts";
import { readSum } from "../passes/run-pass.ts";

const SAME_TEXT_HINT =
  "keep the inputs as they are during a run, and make any filter give the same result each time";

/** The text behind some counts, with its filters and weights, to be read again. */
export class CorpusPasses implements TextSource {
  readonly unit: number;
  readonly #texts: readonly CountedText[];
  readonly #context: Pick<PassContext, "startPass">;
  readonly #run: ClusterRun;
  /** The folders of its jobs in the checkpoint. */
  readonly #saved: Folder[] = [];

  constructor(
    texts: readonly CountedText[],
    context: Pick<PassContext, "startPass">,
    run: ClusterRun,
  ) {
    this.unit = texts.every(({ weight }) => Number.isInteger(weight)) ? 1 : WEIGHT_SCALE;
    this.#texts = texts;
    this.#context = context;
    this.#run = run;
  }

  async count(words: WordSettings, pass: TextPass): Promise<() => Counts> {
    const texts = this.#texts;
    const onRead = await this.#context.startPass();
    const file = passFile(pass);
    const totalBytes = texts.reduce((sum, { plan }) => sum + planBytes(plan), 0);
    let doneBytes = 0;
    const reporter = this.#run.reporter.forStep((done) => onRead((doneBytes + done) / totalBytes));
    const parts: Counted[] = [];
    for (const { job: first, plan, bytes } of texts) {
      const job = { ...first, words, pass: file.name };
      await file.writeTo(await this.#folderOf(job));
      const run = { ...this.#run, reporter };
      // A change to any input changes the merges, so nothing is gained by saving inputs apart.
      const part = await (run.cluster?.count(job, plan, run) ??
        countPlan(job, plan, run, { groupsFiles: false }));
      checkSameText(bytes, sumTotals(part.files).bytes, SAME_TEXT_HINT);
      parts.push(part);
      doneBytes += planBytes(plan);
    }

    const run = { ...this.#run, reporter: this.#run.reporter.forStep(() => onRead(1)) };
    const weights = texts.map(({ weight }) => Math.round(weight * this.unit));
    const { files } = weights.every((weight) => weight === 1)
      ? sumCounted(parts)
      : await mixCounted(parts, weights, "", run);
    return () => readSum(files, () => onRead(1), run);
  }

  /** Once the superwords are saved, no run needs their passes again. */
  async discard(): Promise<void> {
    for (const folder of this.#saved) {
      for (const { location } of await folder.list(/^/)) await folder.discard(location);
    }
  }

  async #folderOf(job: Job): Promise<Folder> {
    const { checkpoint, resources } = this.#run;
    if (!checkpoint) return new Folder(await resources.tempFolder());
    const { folder } = new JobCounts(checkpoint.location, job);
    this.#saved.push(folder);
    return folder;
  }
}
