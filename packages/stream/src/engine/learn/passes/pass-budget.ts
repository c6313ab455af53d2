import { fragmentCells, type LearningSize, workingBytes } from "@pairmill/core/internal";
import { bytesOf } from "../../counts/merge-groups.ts";
import {
  budgetForPass,
  leastPassMemory,
  MAIN_GROWTH_BYTES,
  type PassThreads,
  passPeakBytes,
  tooLittle,
} from "../../run/memory.ts";
import type { Resources } from "../../run/resources.ts";
import { sizeOfFiles, type Tokens, threadsThatFit } from "../learning-budget.ts";
import type { Parts } from "./parts.ts";

/** Says whether some words fit in memory, and how many threads may work on them. */
export class PassBudget {
  readonly #resources: Resources;
  readonly #tokens: Tokens;
  readonly #firstBytes = process.memoryUsage.rss();

  constructor(resources: Resources, tokens: Tokens) {
    this.#resources = resources;
    this.#tokens = tokens;
  }

  /** The memory that learning from these words at once would take. */
  neededBytes(parts: Parts, threads = 1): number {
    return passPeakBytes(this.#baseBytes, this.#sizeOf(parts, threads));
  }

  /** The share that these words take of the memory that all else leaves. */
  fillOf(parts: Parts): number {
    const { distinctWords, wordBytes } = this.#sizeOf(parts, 1);
    const bytes = workingBytes(distinctWords + wordBytes, false) - workingBytes(0, false);
    const room = this.#resources.memory - (this.neededBytes(parts) - bytes);
    return bytes / Math.max(1, room);
  }

  threadsToLearn(parts: Parts): number {
    const peakOn = (threads: number): number => this.neededBytes(parts, threads);
    return Math.max(1, threadsThatFit(parts.files, peakOn, this.#resources));
  }

  /** Throws if the budget is too small for the vocabulary itself. */
  forPass(parts: Parts): PassThreads {
    const { memory, threads, rereadBytes } = this.#resources;
    const least = leastPassMemory(this.#firstBytes, this.#tokens);
    if (memory < least) {
      const needed = Math.min(least, this.neededBytes(parts));
      throw tooLittle("learning", needed, memory, needed + rereadBytes);
    }
    const { vocabSize } = this.#tokens;
    return budgetForPass({
      baseBytes: this.#baseBytes,
      memory,
      vocabSize,
      threads: Math.min(threads, parts.files.length),
    });
  }

  /**
   * The process grows over many passes. That is charged, so that half of its allowance is left for
   * the next step, but it never takes the room that a pass needs to make progress.
   */
  get #baseBytes(): number {
    const first = this.#firstBytes;
    const excess = process.memoryUsage.rss() - first - MAIN_GROWTH_BYTES / 2;
    const spare = this.#resources.memory - leastPassMemory(first, this.#tokens);
    return first + Math.max(0, Math.min(excess, spare));
  }

  #sizeOf({ files, encodedAt }: Parts, threads: number): LearningSize {
    if (encodedAt === null) return { ...this.#tokens, ...sizeOfFiles(files), threads };
    const { vocabSize } = this.#tokens;
    const wordBytes = fragmentCells(bytesOf(files), encodedAt, vocabSize);
    return { vocabSize, startTokens: encodedAt, distinctWords: 0, wordBytes, threads };
  }
}
