import { availableParallelism, tmpdir } from "node:os";
import { resolve } from "node:path";
import { MAX_BATCH_BYTES, wholeNumber } from "@pairmill/core/internal";
import type { ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import { DEFAULT_SHARD_SIZE } from "../../corpus/plan/plan-corpus.ts";
import { makeTempFolder, removeTempFolder } from "../../storage/temp-folder.ts";
import { availableMemory } from "./memory.ts";

/** The most text that is safe to make one string of, with room for JSON's escapes. */
const MAX_STRING_BYTES = 2 ** 27;

type Limit = "threads" | "memory" | "shardSize" | "chunkSize" | "bufferSize" | "tempDir";

/** What a run may use of this machine: threads, memory and a temporary folder. */
export class Resources {
  readonly threads: number;
  readonly memory: number;
  readonly shardSize: number;
  readonly chunkSize: number;
  readonly bufferSize: number | undefined;
  readonly tempDir: string | undefined;
  #tempFolder: Promise<string> | undefined;

  constructor(options: Partial<Pick<Resources, Limit>>) {
    const { bufferSize } = options;
    this.threads = wholeNumber("threads", options.threads ?? availableParallelism(), 1, 1024);
    this.memory = wholeNumber("memory", options.memory ?? availableMemory(), 1);
    this.shardSize = wholeNumber("shardSize", options.shardSize ?? DEFAULT_SHARD_SIZE, 1);
    this.chunkSize = wholeNumber("chunkSize", options.chunkSize ?? 2 ** 18, 1, MAX_BATCH_BYTES);
    this.bufferSize =
      bufferSize === undefined
        ? undefined
        : wholeNumber("bufferSize", bufferSize, 1, MAX_BATCH_BYTES);
    this.tempDir = options.tempDir;
  }

  /** Whether this many bytes are worth the start of a thread. */
  isWorthThreads(bytes: number): boolean {
    return bytes > this.shardSize / 2;
  }

  /** What to ask of a reader for the text alone. */
  textNeeds(cutFor: ReadNeeds["cutFor"], bufferBytes: number): ReadNeeds {
    const { chunkSize: chunkBytes, tempDir } = this;
    const bufferOption = this.bufferSize === undefined ? "memory" : "bufferSize";
    return { cutFor, places: false, fields: [], chunkBytes, bufferBytes, bufferOption, tempDir };
  }

  /** What to ask of a reader for whole documents, while nothing is being counted. */
  wholeDocumentNeeds(): ReadNeeds {
    const bufferBytes = Math.min(MAX_STRING_BYTES, Math.floor(this.memory / 16));
    return this.textNeeds(null, this.bufferSize ?? bufferBytes);
  }

  tempFolder(): Promise<string> {
    this.#tempFolder ??= makeTempFolder(resolve(this.tempDir ?? tmpdir()));
    return this.#tempFolder;
  }

  async release(): Promise<void> {
    await this.#tempFolder?.then(removeTempFolder, () => undefined);
  }
}
