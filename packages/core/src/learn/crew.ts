import { BLOCK_BYTES } from "../counts/block.ts";
import type { Pacer } from "../pacer.ts";
import type { Lane, RemoteLane } from "./lane.ts";
import { END_OF_SECTION, packWords } from "./messages.ts";

/** All the lanes: this thread's and those lent. It sends each request to all, and sums the replies. */
export class Crew {
  /** The neighbours in the current section are `neighbours[0, neighbourCount)`. */
  neighbours: Int32Array = new Int32Array(0);
  neighbourCount = 0;
  /** The weight of neighbour n is `sums[2n]`, and its occurrences are `sums[2n + 1]`. */
  sums: Float64Array = new Float64Array(0);
  /** Positions in all lists, and how many there is room for. */
  usedPositions = 0;
  room = 0;

  readonly #local: Lane;
  readonly #remotes: readonly RemoteLane[];
  readonly #pacer: Pacer;
  readonly #wordsBuffer = new Float64Array(BLOCK_BYTES / 4);
  #blocksDealt = 0;
  /** Each segment's report, and where its next section starts. */
  #reports: { rows: Float64Array; next: number }[] = [];

  constructor(local: Lane, remotes: readonly RemoteLane[], pacer: Pacer) {
    this.#local = local;
    this.#remotes = remotes;
    this.#pacer = pacer;
  }

  get segments(): number {
    return this.#reports.length;
  }

  /** Dealing small blocks in turn gives each lane a like share of every pair. */
  deal(block: Uint8Array): void {
    const request = packWords(block, this.#wordsBuffer);
    const remote = this.#remotes[(this.#blocksDealt++ % (this.#remotes.length + 1)) - 1];
    if (remote) remote.send(request);
    else this.#local.handle(request).next();
  }

  reserve(vocabSize: number): void {
    this.neighbours = new Int32Array(2 * vocabSize);
    this.sums = new Float64Array(4 * vocabSize);
  }

  async ask(request: Float64Array): Promise<void> {
    for (const remote of this.#remotes) remote.send(request);
    this.#reports = [];
    this.usedPositions = this.room = 0;
    const work = this.#local.handle(request);
    let step = work.next();
    for (; !step.done; step = work.next()) if (this.#pacer.isDue) await this.#pacer.pause();
    if (step.value) this.#addReply(step.value);
    for (const remote of this.#remotes) this.#addReply(remote.receive());
  }

  /** Sums the next section of every segment's report. */
  nextSection(): void {
    const { neighbours, sums } = this;
    for (let i = 0; i < this.neighbourCount; i++) {
      sums[2 * neighbours[i]] = sums[2 * neighbours[i] + 1] = 0;
    }
    let count = 0;
    for (const report of this.#reports) {
      const { rows } = report;
      let i = report.next;
      for (let neighbour = rows[i] | 0; neighbour !== END_OF_SECTION; neighbour = rows[i] | 0) {
        if (sums[2 * neighbour + 1] === 0) neighbours[count++] = neighbour;
        sums[2 * neighbour] += rows[i + 1];
        sums[2 * neighbour + 1] += rows[i + 2];
        i += 3;
      }
      report.next = i + 3;
    }
    this.neighbourCount = count;
  }

  #addReply(reply: Float64Array): void {
    for (let i = 0; i < reply.length; i += 3 + reply[i + 2]) {
      this.usedPositions += reply[i];
      this.room += reply[i + 1];
      this.#reports.push({ rows: reply, next: i + 3 });
    }
  }
}
