import { availableParallelism, tmpdir } from "node:os";
import { resolve } from "node:path";
import { PairmillError } from "@pairmill/core";
import { MAX_BATCH_BYTES, messageOf, wholeNumber } from "@pairmill/core/internal";
import type { ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import type { TextTotals } from "../../corpus/documents/totals.ts";
import { noTotals, sumTotals } from "../../corpus/documents/totals.ts";
import { DEFAULT_SHARD_SIZE } from "../../corpus/plan/plan-corpus.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { resolveLocation } from "../../storage/location.ts";
import { makeTempFolder, removeTempFolder } from "../../storage/temp-folder.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Cluster } from "./cluster.ts";
import type { Phase, RunEvent, RunSummary } from "./events.ts";
import { availableMemory } from "./memory.ts";
import type { RunOptions } from "./options.ts";
import { Trace } from "./trace.ts";

const PROGRESS_MS = 100;
/** With room for JSON's escapes in one string. */
const MAX_STRING_BYTES = 2 ** 27;

/** One call's checked options, its temporary folder, and its reports to the caller. */
export class Run {
  /** Begins the names of the counts files that it writes. */
  readonly id: string;
  /** The node of a recipe that this part of a run reports for. */
  readonly node: string | undefined;
  readonly threads: number;
  readonly memory: number;
  readonly shardSize: number;
  readonly chunkSize: number;
  readonly bufferSize: number | undefined;
  readonly tempDir: string | undefined;
  readonly checkpoint: Checkpoint | undefined;
  readonly checkpointMs: number;
  readonly cluster: Cluster | undefined;
  readonly allowPartial: boolean;
  readonly trace: Trace;
  readonly exclude: string[];
  readonly signal: AbortSignal | undefined;
  /** What the phases have found; they fill it in. */
  readonly found: Omit<RunSummary, "seconds" | "peakMemoryBytes"> = {
    ...noTotals(),
    bytesReused: 0,
    distinctWords: 0,
    merges: 0,
    mergesReused: 0,
    phases: {},
  };

  readonly #options: RunOptions;
  readonly #whole: Run | undefined;
  readonly #startMs = performance.now();
  readonly #said = new Set<string>();
  #progressMs = Number.NEGATIVE_INFINITY;
  #tempFolder: Promise<string> | undefined;

  /** Runs some work, and clears up after it. */
  static async with<Result>(
    options: RunOptions,
    work: (run: Run) => Promise<Result>,
  ): Promise<Result> {
    const run = new Run(options);
    const traceFile = options.cluster?.leads === false ? undefined : options.trace;
    if (traceFile !== undefined) await checkWritable(traceFile, "file");
    try {
      return await work(run);
    } finally {
      // Of a failed run too. A trace is not worth the loss of a result.
      if (traceFile !== undefined)
        await run.trace
          .write(resolveLocation(traceFile))
          .catch((error) => run.say("warning", messageOf(error)));
      await run.#tempFolder?.then(removeTempFolder, () => undefined);
    }
  }

  private constructor(options: RunOptions, whole?: Run, node?: string) {
    const { bufferSize, checkpoint, checkpointEvery = 60 } = options;
    if (!(checkpointEvery > 0)) {
      throw new PairmillError("INVALID_OPTION", `--checkpoint-every cannot be ${checkpointEvery}`, {
        hint: "give a number of seconds above 0",
      });
    }
    this.#options = options;
    this.#whole = whole;
    this.node = node;
    this.id = whole?.id ?? crypto.randomUUID().slice(0, 8);
    this.trace = whole?.trace ?? new Trace();
    this.threads = wholeNumber("threads", options.threads ?? availableParallelism(), 1, 1024);
    this.memory = wholeNumber("memory", options.memory ?? availableMemory(), 1);
    this.shardSize = wholeNumber("shardSize", options.shardSize ?? DEFAULT_SHARD_SIZE, 1);
    this.chunkSize = wholeNumber("chunkSize", options.chunkSize ?? 2 ** 18, 1, MAX_BATCH_BYTES);
    this.bufferSize =
      bufferSize === undefined
        ? undefined
        : wholeNumber("bufferSize", bufferSize, 1, MAX_BATCH_BYTES);
    this.tempDir = options.tempDir;
    this.checkpoint = checkpoint;
    this.checkpointMs = 1000 * checkpointEvery;
    this.cluster = options.cluster;
    this.allowPartial = options.allowPartial ?? false;
    const outputs = [checkpoint?.location, options.trace].filter((output) => output !== undefined);
    this.exclude = whole?.exclude ?? [...(options.exclude ?? []), ...outputs];
    this.signal = options.signal;
    this.signal?.throwIfAborted();
  }

  /** A part of this run, with findings of its own, whose events name a node. */
  forNode(node: string): Run {
    return new Run({ ...this.#options, memory: this.memory }, this, node);
  }

  /** Whether this many bytes are worth the start of a thread. */
  isWorthThreads(bytes: number): boolean {
    return bytes > this.shardSize / 2;
  }

  /** What this run asks of a reader when it wants the text alone. */
  textNeeds(cutFor: ReadNeeds["cutFor"], bufferBytes: number): ReadNeeds {
    const { chunkSize: chunkBytes, tempDir } = this;
    const bufferFlag = this.bufferSize === undefined ? "--memory" : "--buffer-size";
    return { cutFor, places: false, fields: [], chunkBytes, bufferBytes, bufferFlag, tempDir };
  }

  /** For reading whole documents on the thread of a run that counts none meanwhile. */
  wholeDocumentNeeds(): ReadNeeds {
    const share = Math.min(MAX_STRING_BYTES, Math.floor(this.memory / 16));
    return this.textNeeds(null, this.bufferSize ?? share);
  }

  tempFolder(): Promise<string> {
    if (this.#whole) return this.#whole.tempFolder();
    this.#tempFolder ??= makeTempFolder(resolve(this.tempDir ?? tmpdir()));
    return this.#tempFolder;
  }

  addTotals(totals: TextTotals): void {
    Object.assign(this.found, sumTotals([{ totals: this.found }, { totals }]));
  }

  summary(): RunSummary {
    return {
      ...this.found,
      phases: { ...this.found.phases },
      seconds: (performance.now() - this.#startMs) / 1000,
      peakMemoryBytes: 1024 * process.resourceUsage().maxRSS,
    };
  }

  /** Starts a phase, and returns the function that finishes it. */
  begin(phase: Phase): () => void {
    const startMs = performance.now();
    this.#progressMs = Number.NEGATIVE_INFINITY;
    const endSpan = this.trace.begin("main", phase);
    return () => {
      endSpan();
      this.finished(phase, (performance.now() - startMs) / 1000);
    };
  }

  finished(phase: Phase, seconds: number): void {
    for (const { found } of this.#whole ? [this, this.#whole] : [this]) {
      found.phases[phase] = (found.phases[phase] ?? 0) + seconds;
    }
    this.#emit({ type: "finished", phase, seconds, summary: this.summary() });
  }

  progress(phase: Phase, done: number, total: number | null): void {
    if (performance.now() - this.#progressMs < PROGRESS_MS) return;
    this.#progressMs = performance.now();
    this.#emit({
      type: "progress",
      phase,
      done: Math.min(done, total ?? done),
      total,
    });
  }

  /** Says each thing once, however many threads find it. */
  say(type: "note" | "warning", message: string, hint?: string): void {
    if (this.#said.has(message)) return;
    this.#said.add(message);
    this.#emit({ type, message, ...(hint && { hint }) });
  }

  #emit(event: RunEvent): void {
    this.#options.onProgress?.(this.node === undefined ? event : { ...event, node: this.node });
  }
}
