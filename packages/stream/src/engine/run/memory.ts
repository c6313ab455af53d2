// The memory model of a whole process. `memory` divides a budget by it, and the estimator
// forecasts with it. The learner's own share is `learningBytes`, in core.
import { PairmillError } from "@pairmill/core";
import {
  formatBytes,
  type LearningSize,
  learningBytes,
  MAX_BATCH_BYTES,
  MAX_COUNTER_BYTES,
} from "@pairmill/core/internal";
import type { InputFile } from "../../corpus/files/input-file.ts";

const MiB = 2 ** 20;

/** A worker thread's heap, code and buffers. */
export const THREAD_BYTES: number = 20 * MiB;
/** What the main thread gains during a phase: young garbage, and the buffers of counts files. */
export const MAIN_GROWTH_BYTES: number = 32 * MiB;
/** Below this, a table would be drained after nearly every batch. */
const MIN_TABLE_BYTES = 16 * MiB;
/** A long record is held by the reader, perhaps in a second form, and by the kernel. */
const BUFFER_COPIES = 4;
/** The share of a thread's memory that is kept for long records. */
const BUFFER_SHARE = 1 / 4;
/** For each token: the finished tokenizer, and the text of its file. */
const TOKENIZER_BYTES = 500;
/** For each token: a pass's table of merges, and its filter of the pairs that are kept. */
const PASS_TOKEN_BYTES = 128;
/** With room for fewer cells of fragments, a pass would gain very few merges. */
const MIN_PASS_CELLS = 2 * MiB;
/** The most that an encoder's cache of words grows to. */
const WORD_CACHE_BYTES = 72 * MiB;
/** A long record is held as text, and as ids in the encoder and on their way out. */
const ENCODING_COPIES = 8;

/** What a thread needs to read the most demanding of these files. */
export function readerBytes(files: readonly InputFile[]): number {
  const isPlain = (file: InputFile): boolean => file.format === "text" && file.length !== null;
  return files.reduce(
    (most, file) => Math.max(most, file.readerBytes ?? (isPlain(file) ? 0 : 16 * MiB)),
    0,
  );
}

export interface CountingBudget {
  threads: number;
  /** For each thread. */
  tableBytes: number;
  bufferBytes: number;
}

interface ThreadNeeds {
  /** What is in use already. */
  baseBytes: number;
  readerBytes: number;
  chunkBytes: number;
  bufferBytes: number | undefined;
}

/** What a counting thread holds beside its table. */
function fixedThreadBytes({ readerBytes, bufferBytes, chunkBytes }: ThreadNeeds): number {
  return THREAD_BYTES + readerBytes + BUFFER_COPIES * (bufferBytes ?? chunkBytes);
}

function leastThreadBytes(wanted: ThreadNeeds): number {
  return fixedThreadBytes(wanted) + MIN_TABLE_BYTES / (1 - BUFFER_SHARE);
}

/** The least budget that feeds one thread. */
export function leastCountingMemory(wanted: ThreadNeeds): number {
  return Math.ceil(wanted.baseBytes + MAIN_GROWTH_BYTES + leastThreadBytes(wanted));
}

/** Divides a budget among as many of the threads as it can feed. */
export function budgetForCounting(
  wanted: ThreadNeeds & { memory: number; threads: number },
): CountingBudget {
  const free = wanted.memory - wanted.baseBytes - MAIN_GROWTH_BYTES;
  const threads = Math.min(wanted.threads, Math.floor(free / leastThreadBytes(wanted)));
  if (threads < 1) throw tooLittle("counting", leastCountingMemory(wanted), wanted.memory);
  const share = free / threads - fixedThreadBytes(wanted);
  const spare = wanted.bufferBytes === undefined ? share * BUFFER_SHARE : 0;
  const bufferBytes = wanted.bufferBytes ?? Math.floor(wanted.chunkBytes + spare / BUFFER_COPIES);
  return {
    threads,
    tableBytes: Math.min(MAX_COUNTER_BYTES, share - spare),
    bufferBytes: Math.min(MAX_BATCH_BYTES, bufferBytes),
  };
}

/** As `budgetForCounting`. `heldBytes` is the text whose ids wait for their turn, for each thread. */
export function budgetForEncoding(
  wanted: ThreadNeeds & {
    memory: number;
    threads: number;
    vocabSize: number;
    textBytes: number;
    heldBytes: number;
  },
): Omit<CountingBudget, "tableBytes"> {
  const free = wanted.memory - wanted.baseBytes - MAIN_GROWTH_BYTES;
  const least =
    THREAD_BYTES +
    wanted.readerBytes +
    wanted.vocabSize * TOKENIZER_BYTES +
    Math.min(WORD_CACHE_BYTES, 8 * wanted.textBytes) +
    2 * wanted.heldBytes +
    ENCODING_COPIES * (wanted.bufferBytes ?? wanted.chunkBytes);
  const threads = Math.min(wanted.threads, Math.floor(free / least));
  if (threads < 1) throw tooLittle("encoding", wanted.memory - free + least, wanted.memory);
  const spare = Math.floor((free / threads - least) / ENCODING_COPIES);
  const bufferBytes = wanted.bufferBytes ?? wanted.chunkBytes + spare;
  return { threads, bufferBytes: Math.min(MAX_BATCH_BYTES, bufferBytes) };
}

export function tooLittle(work: string, neededBytes: number, memory: number): PairmillError {
  return new PairmillError(
    "OUT_OF_MEMORY",
    `${work} needs at least ${formatBytes(neededBytes)} of memory, and the budget is ${formatBytes(memory)}`,
    { hint: `pass \`memory: ${(Math.ceil(neededBytes / MiB) + 8) * MiB}\` or more` },
  );
}

/** The peak of a process that holds `baseBytes` and then learns. */
export function learningPeakBytes(baseBytes: number, size: LearningSize): number {
  const tokens = Math.min(size.vocabSize, size.startTokens + size.wordBytes);
  const threads = (size.threads - 1) * THREAD_BYTES;
  return baseBytes + MAIN_GROWTH_BYTES + threads + learningBytes(size) + tokens * TOKENIZER_BYTES;
}

/** As `learningPeakBytes`, when another thread learns, so that its memory comes back after each pass. */
export function passPeakBytes(baseBytes: number, size: LearningSize): number {
  return learningPeakBytes(baseBytes + THREAD_BYTES, size);
}

/** The least budget in which passes learn this vocabulary, from any number of words. */
export function leastPassMemory(
  baseBytes: number,
  { vocabSize, startTokens }: Pick<LearningSize, "vocabSize" | "startTokens">,
): number {
  const words = { distinctWords: 0, wordBytes: Math.max(MIN_PASS_CELLS, vocabSize) };
  return passPeakBytes(baseBytes, { ...words, vocabSize, startTokens, threads: 1 });
}

export type PassThreads = Omit<CountingBudget, "bufferBytes">;

/** Divides a budget of at least `leastPassMemory` among the threads of a pass. */
export function budgetForPass(
  wanted: Record<"baseBytes" | "memory" | "threads" | "vocabSize", number>,
): PassThreads {
  const { baseBytes, memory, vocabSize } = wanted;
  const free = memory - baseBytes - MAIN_GROWTH_BYTES - vocabSize * TOKENIZER_BYTES;
  const least = THREAD_BYTES + MIN_TABLE_BYTES + vocabSize * PASS_TOKEN_BYTES;
  const threads = Math.max(1, Math.min(wanted.threads, Math.floor(free / least)));
  return { threads, tableBytes: free / threads - THREAD_BYTES };
}

/** How many more threads there is room for now, each with a tokenizer of this size and no cache. */
export function encodersThatFit(memory: number, vocabSize: number): number {
  const each = THREAD_BYTES + vocabSize * TOKENIZER_BYTES;
  return Math.max(
    0,
    Math.floor((memory - process.memoryUsage.rss() - MAIN_GROWTH_BYTES) / each) - 1,
  );
}
