import { tmpdir } from "node:os";
import { resolve } from "node:path";
import type { TrainingOptions } from "@pairmill/core/internal";
import { collectGarbageNow } from "../../corpus/documents/collect-garbage.ts";
import type { ReadNeeds } from "../../corpus/documents/corpus-batch.ts";
import { limitsIn, type Room } from "../../corpus/documents/room.ts";
import { makeTempFolder, removeTempFolder } from "../../storage/temp-folder.ts";
import { availableCores, availableMemory, mostMemory, mostThreads } from "./machine.ts";
import { laterLearningBytes, planningRoom, rereadingBytes } from "./memory.ts";

/** The most text that is safe to make one string of, with room for JSON's escapes. */
const MAX_STRING_BYTES = 2 ** 27;

/** The checked options. Null leaves the choice to this machine. */
type Limits = Pick<Resources, "shardSize" | "chunkSize"> &
  Record<"threads" | "memory" | "bufferSize", number | null> & { tempDir: string | null };

/** What a run may use of this machine: threads, memory and a temporary folder. */
export class Resources {
  /** Those that the process may use, however many threads it was asked to run. */
  readonly cores: number = availableCores();
  /** The most memory that `ulimit -v` allows, and so about the most that one kernel may take. */
  readonly mostMemory: number = mostMemory();
  readonly threads: number;
  readonly memory: number;
  readonly shardSize: number;
  readonly chunkSize: number;
  readonly bufferSize: number | undefined;
  readonly tempDir: string | undefined;
  /** The least budget of the phases after counting, which a suggested budget must cover too. */
  laterBytes = 0;
  /** What the passes for superwords need beyond the first count. */
  rereadBytes = 0;
  /** The least room for each reader, which rises when one has run out of it. */
  roomBytes = 0;
  /** See `ReadContext`. */
  staysPacked = false;
  #tempFolder: Promise<string> | undefined;

  constructor(limits: Limits) {
    this.threads = Math.min(limits.threads ?? this.cores, mostThreads());
    this.memory = Math.min(limits.memory ?? availableMemory(), this.mostMemory);
    this.shardSize = limits.shardSize;
    this.chunkSize = limits.chunkSize;
    this.bufferSize = limits.bufferSize ?? undefined;
    this.tempDir = limits.tempDir ?? undefined;
  }

  /** Makes each budget that is suggested from now on enough to learn with these options too. */
  expectLearning(options: TrainingOptions): void {
    this.laterBytes = Math.max(this.laterBytes, laterLearningBytes(options));
    this.rereadBytes = Math.max(this.rereadBytes, rereadingBytes(options));
  }

  /** Whether this many bytes are worth the start of a thread. */
  isWorthThreads(bytes: number): boolean {
    return bytes > this.shardSize / 2;
  }

  /** What to ask of a reader for the text alone. */
  textNeeds(
    cutFor: ReadNeeds["cutFor"],
    { bufferBytes, room }: Pick<ReadNeeds, "bufferBytes" | "room">,
  ): ReadNeeds {
    const { chunkSize: chunkBytes, tempDir } = this;
    const bufferOption = this.bufferSize === undefined ? "memory" : "bufferSize";
    return {
      cutFor,
      places: false,
      fields: [],
      chunkBytes,
      bufferBytes,
      bufferOption,
      room,
      tempDir,
    };
  }

  /** What to ask of a reader for whole documents, while nothing is being counted. */
  wholeDocumentNeeds(): ReadNeeds {
    const room = this.room();
    const fitting = Math.min(MAX_STRING_BYTES, limitsIn(room).bufferBytes);
    return this.textNeeds(null, { bufferBytes: this.bufferSize ?? fitting, room });
  }

  /** What the main thread may hold, while no other works. */
  room(): Room {
    return planningRoom(this.memory, {
      laterBytes: this.laterBytes,
      rereadBytes: this.rereadBytes,
    });
  }

  /** Under `ulimit -v`, the kernels of earlier work hold their addresses until they are collected. */
  async freeAddresses(): Promise<void> {
    if (Number.isFinite(this.mostMemory)) await collectGarbageNow();
  }

  tempFolder(): Promise<string> {
    this.#tempFolder ??= makeTempFolder(resolve(this.tempDir ?? tmpdir()));
    return this.#tempFolder;
  }

  async release(): Promise<void> {
    await this.#tempFolder?.then(removeTempFolder, () => undefined);
  }
}
