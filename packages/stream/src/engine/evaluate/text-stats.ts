import { type Batch, WordTally } from "@pairmill/core/internal";
import type { EvaluatedCorpus } from "./evaluation.ts";

const SAMPLE_BYTES = 480;

/** What can be said of a corpus without a tokenizer. */
export class TextStats {
  readonly #words = new WordTally();
  readonly #start: number[] = [];
  #documents = 0;
  #bytes = 0;

  add(batch: Batch, open: boolean): void {
    const { bytes, ends } = batch;
    this.#words.add(batch, open);
    this.#bytes += bytes.length;
    const finished = ends.length - Number(open);
    this.#documents += finished;
    const start = this.#start;
    for (let i = 0, at = 0; i < ends.length && start.length < SAMPLE_BYTES; i++) {
      while (at < ends[i] && start.length < SAMPLE_BYTES) start.push(bytes[at++]);
      const needsBreak = i < finished && start.length > 0 && start.at(-1) !== 0x0a;
      if (needsBreak && start.length < SAMPLE_BYTES) start.push(0x0a);
    }
  }

  describe(name: string): EvaluatedCorpus {
    // As a stream, so that a character which the limit cut is left out.
    const sample = new TextDecoder().decode(Uint8Array.from(this.#start), { stream: true });
    const { words } = this.#words;
    return {
      name,
      documents: this.#documents,
      bytes: this.#bytes,
      words,
      sample: sample.trimEnd(),
    };
  }
}
