import { bufferOf } from "../../storage/buffer-of.ts";
import { type CorpusBatch, emptyBatch, type ReadNeeds } from "../documents/corpus-batch.ts";
import type { ReadSettings } from "../documents/options.ts";
import type { InputFile } from "../files/input-file.ts";
import type { Notice } from "../files/notice.ts";
import type { Range } from "../files/ranges.ts";
import { readRanges } from "../read/read-ranges.ts";
import { type Apply, type Documents, Output } from "./documents.ts";
import { holdout } from "./holdout.ts";
import { isOneDocument } from "./read-job.ts";
import { replace, split, truncate } from "./reshape.ts";
import { sample } from "./sample.ts";
import { blindSteps, fieldsRead, isRandom, type Step, type StepOf } from "./step.ts";
import { latest, timeRange } from "./time-range.ts";
import { userStep } from "./user-step.ts";
import { where } from "./where.ts";

type Start<Op extends Step["op"]> = (
  step: StepOf<Op>,
  reading: ReadSettings,
) => Apply | Promise<Apply>;

const STEPS: { [Op in Step["op"]]: Start<Op> } = {
  where,
  time: timeRange,
  sample,
  holdout,
  latest,
  replace,
  truncate,
  split,
  module: userStep,
};

/** So that a user's class is made once for a thread's work, not once a shard. */
const started = new WeakMap<Step, Apply | Promise<Apply>>();

function start(step: Step, reading: ReadSettings): Apply | Promise<Apply> {
  const apply = started.get(step) ?? (STEPS[step.op] as Start<Step["op"]>)(step, reading);
  started.set(step, apply);
  return apply;
}

/** A job's steps, run one after another on each batch while it is still in the cache. */
export class Fused {
  readonly #steps: readonly Step[];
  readonly #reading: ReadSettings;
  readonly #blind: Step[];
  /** Each step reads from one and fills the other. */
  readonly #outputs = [new Output(), new Output()];

  constructor(steps: readonly Step[], reading: ReadSettings) {
    this.#steps = steps;
    this.#reading = reading;
    this.#blind = blindSteps(steps);
  }

  /** The batches that `apply` takes, which it may do on another thread. */
  async *read(
    file: InputFile,
    ranges: readonly Range[],
    asked: ReadNeeds,
    signal?: AbortSignal,
  ): AsyncGenerator<CorpusBatch> {
    if (isOneDocument(file, this.#reading) && !(await this.#keepsUnread(file))) {
      for (const range of ranges) {
        const filtered = Number(range[0] === 0);
        yield { ...emptyBatch(range, asked), filtered, storedBytes: shareOf(file, range) };
      }
      return;
    }
    const places = asked.places || this.#steps.some(isRandom);
    const whole = { ...asked, cutFor: null, places, fields: fieldsRead(this.#steps, asked.fields) };
    yield* readRanges(file, ranges, this.#reading, this.#isSettled(file) ? asked : whole, signal);
  }

  async apply(
    file: InputFile,
    batch: CorpusBatch,
  ): Promise<CorpusBatch & Pick<Documents, "parts">> {
    if (batch.ends.length === 0 || this.#isSettled(file)) return { ...batch, parts: [] };
    const [{ bytes, ends, places, parts, records }, filtered, said] = await this.#run(this.#steps, {
      file,
      bytes: bufferOf(batch.bytes),
      ends: batch.ends,
      places: batch.places ?? [],
      parts: [],
      records: batch.records,
    });
    const kept = batch.places && Float64Array.from(places);
    const notes = said.length > 0 ? [...(batch.notes ?? []), ...said] : batch.notes;
    const areLines = batch.areLines || this.#steps.some(splitsIntoLines);
    return { ...batch, bytes, ends, areLines, places: kept, parts, records, filtered, notes };
  }

  /** Whether `read` has decided all, so that the file's one document need not be held whole. */
  #isSettled(file: InputFile): boolean {
    return this.#blind.length === this.#steps.length && isOneDocument(file, this.#reading);
  }

  async #keepsUnread(file: InputFile): Promise<boolean> {
    const standIn = { file, bytes: Buffer.of(0), ends: Uint32Array.of(1), places: [0], parts: [] };
    return (await this.#run(this.#blind, { ...standIn, records: [{}] }))[1] === 0;
  }

  async #run(
    steps: readonly Step[],
    read: Documents,
  ): Promise<[Documents, dropped: number, Notice[]]> {
    let [documents, dropped] = [read, 0];
    const notes: Notice[] = [];
    for (const [index, step] of steps.entries()) {
      const out = this.#outputs[index % 2];
      documents = await out.fill(documents, await start(step, this.#reading));
      dropped += out.dropped;
      notes.push(...out.notes);
    }
    return [documents, dropped, notes];
  }
}

function splitsIntoLines(step: Step): boolean {
  return step.op === "split" && step.into === "lines";
}

function shareOf({ size, length }: InputFile, [start, end]: Range): number {
  return length === null ? size : Math.min(end, size) - Math.min(start, size);
}
