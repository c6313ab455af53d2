import { BLOCK_BYTES } from "../counts/block.ts";
import type { Pacer } from "../pacer.ts";
import type { LearnerThread, RemoteThread } from "./learner-thread.ts";
import { packWords } from "./messages.ts";

/** The threads that hold the words: this one and any others. Each request goes to all of them. */
export class LearnerPool {
  /** The positions in all lists, and how many the lists may hold. */
  usedPositions = 0;
  room = 0;

  readonly #local: LearnerThread;
  readonly #remotes: readonly RemoteThread[];
  readonly #pacer: Pacer;
  readonly #wordsBuffer = new Float64Array(BLOCK_BYTES / 4);
  #blocksSent = 0;

  constructor(local: LearnerThread, remotes: readonly RemoteThread[], pacer: Pacer) {
    this.#local = local;
    this.#remotes = remotes;
    this.#pacer = pacer;
  }

  /** Small blocks go round-robin, so each thread gets a similar share of every pair. */
  async addWords(block: Uint8Array): Promise<void> {
    const request = packWords(block, this.#wordsBuffer);
    const remote = this.#remotes[(this.#blocksSent++ % (this.#remotes.length + 1)) - 1];
    if (remote) await remote.send(request);
    else this.#local.handle(request).next();
  }

  /** Returns each segment's report, valid until the next request. */
  async ask(request: Float64Array): Promise<Float64Array[]> {
    for (const remote of this.#remotes) await remote.send(request);
    const reports: Float64Array[] = [];
    this.usedPositions = this.room = 0;
    const work = this.#local.handle(request);
    let step = work.next();
    for (; !step.done; step = work.next()) if (this.#pacer.isDue) await this.#pacer.pause();
    if (step.value) this.#addReply(step.value, reports);
    for (const remote of this.#remotes) this.#addReply(await remote.receive(), reports);
    return reports;
  }

  #addReply(reply: Float64Array, reports: Float64Array[]): void {
    for (let i = 0; i < reply.length; i += 3 + reply[i + 2]) {
      this.usedPositions += reply[i];
      this.room += reply[i + 1];
      reports.push(reply.subarray(i + 3, i + 3 + reply[i + 2]));
    }
  }
}
