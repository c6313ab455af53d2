// The memory model of a whole process. `memory` divides a budget by it, and the estimator
// forecasts with it. The learner's own share is `learningBytes`, in core.

import { PairmillError } from "@pairmill/core";
import {
  bucketsFor,
  formatBytes,
  LEARN_OPTIONS,
  type LearningSize,
  learningBytes,
  MAX_BATCH_BYTES,
  MAX_COUNTER_BYTES,
  type TrainingOptions,
  textPassBytes,
} from "@pairmill/core/internal";
import { memoryHint, RECORD_COPIES, type Room } from "../../corpus/documents/room.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import type { PackedList } from "../../corpus/files/packed-list.ts";

const MiB = 2 ** 20;

/** A worker thread's heap, code and buffers. */
export const THREAD_BYTES: number = 20 * MiB;
/** What the main thread gains during a phase: young garbage, and the buffers of counts files. */
export const MAIN_GROWTH_BYTES: number = 32 * MiB;
/** Below this, a table would be drained after nearly every batch. */
const MIN_TABLE_BYTES = 16 * MiB;
/** The share of a thread's memory that is its reader's room. A pipe gets no second try, so it has more. */
const ROOM_SHARE = { files: 1 / 4, pipe: 2 / 3 };
/** What a reader holds of a format that does not say. */
const USUAL_READER_BYTES = 16 * MiB;
/** For each token: the finished tokenizer, and the text of its file. */
const TOKENIZER_BYTES = 500;
/** What a token takes in a tokenizer.json with its merge, and in a file of ranks or pieces. */
const FILE_TOKEN_BYTES = { json: 50, other: 16 };
/** For each token: a pass's table of merges, and its filter of the pairs that are kept. */
const PASS_TOKEN_BYTES = 128;
/** With room for fewer cells of fragments, a pass would gain very few merges. */
const MIN_PASS_CELLS = 2 * MiB;
/** The most that an encoder's cache of words grows to. */
const WORD_CACHE_BYTES = 72 * MiB;
/** What planning may hold under any budget, so that a later phase names the one that is needed. */
const MIN_PLANNING_BYTES = 16 * MiB;

/** What a thread needs to read the most demanding of these files. */
export function readerBytes(files: PackedList<InputFile>): number {
  const isPlain = (file: InputFile): boolean => file.format === "text" && file.length !== null;
  return files.reduce(
    (most, file) => Math.max(most, file.readerBytes ?? (isPlain(file) ? 0 : USUAL_READER_BYTES)),
    0,
  );
}

export interface CountingBudget {
  threads: number;
  /** For each thread. */
  tableBytes: number;
  bufferBytes: number;
  room: Room;
}

interface ThreadNeeds {
  /** What is in use already. */
  baseBytes: number;
  readerBytes: number;
  chunkBytes: number;
  bufferBytes: number | undefined;
  /** The least room for a reader, once one has run out of it. */
  roomBytes: number;
  /** The least budget of the phases that follow, less what is in use now. */
  laterBytes: number;
  /** What reading the same text again, for superwords, will need beyond this. */
  rereadBytes?: number;
}

/** What a thread holds beside its table or its tokenizer. */
function fixedThreadBytes({
  readerBytes,
  bufferBytes,
  chunkBytes,
  roomBytes,
}: ThreadNeeds): number {
  return THREAD_BYTES + readerBytes + roomBytes + RECORD_COPIES * (bufferBytes ?? chunkBytes);
}

function leastThreadBytes(wanted: ThreadNeeds): number {
  return fixedThreadBytes(wanted) + MIN_TABLE_BYTES / (1 - ROOM_SHARE.files);
}

/** The least budget that feeds one thread. */
export function leastCountingMemory(wanted: ThreadNeeds): number {
  return Math.ceil(wanted.baseBytes + MAIN_GROWTH_BYTES + leastThreadBytes(wanted));
}

/** The same, if the later phases must fit too. */
function leastRunMemory(wanted: ThreadNeeds): number {
  const { baseBytes, laterBytes, rereadBytes = 0 } = wanted;
  return Math.max(leastCountingMemory(wanted) + rereadBytes, baseBytes + laterBytes);
}

/** What planning may hold, in a process that has done nothing else yet. */
export function planningRoom(
  memory: number,
  later: Pick<ThreadNeeds, "laterBytes" | "rereadBytes">,
): Room {
  const baseBytes = process.memoryUsage.rss();
  const reader = {
    readerBytes: 2 * USUAL_READER_BYTES,
    chunkBytes: 0,
    bufferBytes: 0,
    roomBytes: 0,
  };
  return {
    bytes: Math.max(MIN_PLANNING_BYTES, memory - baseBytes - MAIN_GROWTH_BYTES),
    fixedBytes: leastRunMemory({ ...reader, ...later, baseBytes }),
    // What planning has held may not have been freed by the time that a thread needs as much.
    perByte: 2,
  };
}

/** Divides a budget among as many of the threads as it can feed. */
export function budgetForCounting(
  wanted: ThreadNeeds & { memory: number; threads: number; pipes: "none" | "some" | "all" },
): CountingBudget {
  const { pipes } = wanted;
  const free = wanted.memory - wanted.baseBytes - MAIN_GROWTH_BYTES;
  const threads = Math.min(wanted.threads, Math.floor(free / leastThreadBytes(wanted)));
  if (threads < 1)
    throw tooLittle("counting", leastCountingMemory(wanted), wanted.memory, leastRunMemory(wanted));
  const share = free / threads - fixedThreadBytes(wanted);
  const roomShare = pipes === "none" ? ROOM_SHARE.files : ROOM_SHARE.pipe;
  const spare = Math.min(share * roomShare, share - MIN_TABLE_BYTES);
  // The main thread reads a pipe, and has the room of all the threads.
  const readers = pipes === "all" ? 1 : wanted.threads;
  const bytes = wanted.roomBytes + spare * (pipes === "all" ? threads : 1);
  const onAllThreads = leastRunMemory(wanted) + (wanted.threads - 1) * leastThreadBytes(wanted);
  const room =
    pipes === "none"
      ? { bytes, fixedBytes: leastRunMemory({ ...wanted, roomBytes: 0 }), perByte: 1 }
      : { bytes, fixedBytes: onAllThreads, perByte: readers / roomShare };
  const tableBytes = Math.min(MAX_COUNTER_BYTES, share - spare);
  return { threads, tableBytes, bufferBytes: bufferIn(room, wanted), room };
}

/** As `budgetForCounting`. `heldBytes` is the text whose ids wait for their turn, for each thread. */
export function budgetForEncoding(
  wanted: Omit<ThreadNeeds, "roomBytes" | "laterBytes"> & {
    memory: number;
    threads: number;
    vocabSize: number;
    textBytes: number;
    heldBytes: number;
  },
): Omit<CountingBudget, "tableBytes"> {
  const mainBytes = wanted.baseBytes + MAIN_GROWTH_BYTES;
  const free = wanted.memory - mainBytes;
  const least =
    fixedThreadBytes({ ...wanted, roomBytes: 0, laterBytes: 0 }) +
    wanted.vocabSize * TOKENIZER_BYTES +
    Math.min(WORD_CACHE_BYTES, 8 * wanted.textBytes) +
    2 * wanted.heldBytes;
  const threads = Math.min(wanted.threads, Math.floor(free / least));
  if (threads < 1) throw tooLittle("encoding", mainBytes + least, wanted.memory);
  const fixedBytes = mainBytes + wanted.threads * least;
  const room = { bytes: free / threads - least, fixedBytes, perByte: wanted.threads };
  return { threads, bufferBytes: bufferIn(room, wanted), room };
}

function bufferIn(room: Room, wanted: Pick<ThreadNeeds, "bufferBytes" | "chunkBytes">): number {
  const fitting = wanted.chunkBytes + Math.floor(room.bytes / RECORD_COPIES);
  return Math.min(MAX_BATCH_BYTES, wanted.bufferBytes ?? fitting);
}

/** `wholeRunBytes` is the budget to suggest, if a later phase needs more. */
export function tooLittle(
  work: string,
  neededBytes: number,
  memory: number,
  wholeRunBytes: number = neededBytes,
): PairmillError {
  const [needed, budget] = [neededBytes, memory].map(formatBytes);
  const amount = `${needed === budget ? "a little over" : "at least"} ${needed}`;
  const problem = `${work} needs ${amount} of memory, and the budget is ${budget}`;
  return new PairmillError("OUT_OF_MEMORY", problem, { hint: memoryHint(wholeRunBytes) });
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

export type PassThreads = Pick<CountingBudget, "threads" | "tableBytes">;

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

/** The least budget that learning takes after counting, less what is in use before both. */
export function laterLearningBytes(
  options: Pick<TrainingOptions, "base" | "add" | "vocabSize">,
): number {
  const startTokens = options.base?.vocabSize ?? 0;
  const wanted = options.vocabSize ?? LEARN_OPTIONS.vocabSize.default;
  const vocabSize = options.add === undefined ? wanted : startTokens + options.add;
  return leastPassMemory(MAIN_GROWTH_BYTES + startTokens * TOKENIZER_BYTES, {
    vocabSize,
    startTokens,
  });
}

/** What a pass for superwords needs beyond the first count: its encoder, and what learning left. */
export function rereadingBytes({ superwords, vocabSize }: TrainingOptions): number {
  if (!superwords) return 0;
  const tokens = vocabSize ?? LEARN_OPTIONS.vocabSize.default;
  const encoder = textPassBytes({ tokens, ...bucketsFor(superwords) });
  return MAIN_GROWTH_BYTES + tokens * TOKENIZER_BYTES + encoder;
}

/** Refuses a tokenizer's file that the budget has no room to parse. The hint allows for extending it. */
export function checkRoomToLoad(fileBytes: number, isJson: boolean, memory: number): void {
  const tokens = Math.ceil(fileBytes / (isJson ? FILE_TOKEN_BYTES.json : FILE_TOKEN_BYTES.other));
  const loadedBytes = process.memoryUsage.rss() + tokens * TOKENIZER_BYTES;
  if (loadedBytes <= memory || tokens * TOKENIZER_BYTES <= MIN_PLANNING_BYTES) return;
  const sizes = { vocabSize: tokens, startTokens: tokens };
  const baseBytes = loadedBytes + MAIN_GROWTH_BYTES + tokens * TOKENIZER_BYTES;
  throw tooLittle("this tokenizer", leastPassMemory(baseBytes, sizes), memory);
}
