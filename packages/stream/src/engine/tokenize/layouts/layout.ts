import type { Content } from "../../../storage/storage.ts";
import type { Dtype } from "../../encode/id-writer.ts";

/** How a trainer wants its token files: what goes before the ids, and which files lie beside them. */
export interface Layout {
  /** What the name of a file of ids may end in. */
  extensions: readonly string[];
  /** The one width that its readers expect of such a vocabulary. Without it, any will do. */
  dtypeFor?(vocabSize: number): Dtype;
  /** The most ids that a file can hold. */
  maxTokens?: number;
  /** Its size must not depend on the counts, since it is written again once they are known. */
  header?(file: IdFile): Uint8Array | undefined;
  /** The files that go with the ids at a location, the index of documents first. */
  companions(location: string): Companion[];
}

export interface Companion {
  location: string;
  /** Called once the ids are written. */
  content(file: IdFile): Content;
}

/** A file of ids, as far as it has been written. */
export interface IdFile {
  location: string;
  dtype: Dtype;
  tokens: number;
  documents: number;
  tokenizerSha256: string;
  /** For each document, the number of ids up to its end. */
  ends(): AsyncIterable<Float64Array>;
}

/** Whole numbers below 2^53, each in 8 bytes. BigInts would take several times as long. */
export function uint64Bytes(values: ArrayLike<number>, factor = 1): Uint8Array {
  const halves = new Uint32Array(2 * values.length);
  for (let i = 0; i < values.length; i++) {
    // Each store keeps the low 32 bits of the whole part.
    halves[2 * i] = factor * values[i];
    halves[2 * i + 1] = (factor * values[i]) / 2 ** 32;
  }
  return new Uint8Array(halves.buffer);
}
