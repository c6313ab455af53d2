import { PairmillError } from "../error.ts";
import type { Batch } from "../words/batch.ts";
import { type CutTest, createCutTest } from "../words/cuts.ts";
import { Chunker, type Chunks } from "./chunks.ts";
import { type EncodedBatch, EncoderKernel } from "./kernel.ts";
import type { Model } from "./model.ts";

/** Sizes that change the speed and memory of encoding, and never its ids. */
export interface EncoderSizes {
  /** The kernel takes about this much text at a time. */
  windowBytes: number;
  /** The cache grows to 2 to this power of buckets, each for two words and of 128 bytes in all. */
  cacheBucketBits: number;
}

const DEFAULT_SIZES: EncoderSizes = { windowBytes: 1 << 16, cacheBucketBits: 19 };
/** A kernel's memory never shrinks, so one that has held this much text is dropped. */
const OVERSIZED_WINDOW_BYTES = 1 << 24;
const KEPT_OUTPUT_IDS = 1 << 22;
/** One word of this size needs over 2 GiB of the kernel's 4. */
const MAX_WINDOW_BYTES = 1 << 27;

/** Encodes batches of any size, a window at a time. */
export class Encoder {
  readonly chunker: Chunker;
  readonly #model: Model;
  readonly #sizes: EncoderSizes;
  /** The buffer is reused while it is small, since fresh pages cost more than copying. */
  #output = new Uint32Array(0);
  #kernel: EncoderKernel | undefined;
  #isCut: CutTest | undefined;

  constructor(model: Model, sizes: EncoderSizes = DEFAULT_SIZES) {
    this.#model = model;
    this.#sizes = sizes;
    this.chunker = new Chunker(model);
  }

  encode(batch: Batch, allowSpecial: boolean): EncodedBatch {
    const chunks = this.chunker.cut(batch, allowSpecial);
    const { ids, ends } = this.encodeChunks(chunks);
    return { ids, ends: chunks.documentEnds?.map((count) => ends[count - 1] ?? 0) ?? ends };
  }

  count(batch: Batch, allowSpecial: boolean): number {
    let count = 0;
    this.#forEachWindow(this.chunker.cut(batch, allowSpecial), ({ ids }) => {
      count += ids.length;
    });
    return count;
  }

  encodeChunks(chunks: Chunks): EncodedBatch {
    const ends = new Uint32Array(chunks.ends.length);
    let ids = this.#output;
    let count = 0;
    this.#forEachWindow(chunks, (window, firstChunk, bytesLeft) => {
      const needed = count + window.ids.length;
      if (needed > ids.length) {
        // Most text has fewer ids than half its bytes, and pages never written cost nothing.
        const grown = new Uint32Array(needed + Math.ceil(bytesLeft / 2));
        grown.set(ids.subarray(0, count));
        ids = grown;
      }
      ids.set(window.ids, count);
      for (let i = 0; i < window.ends.length; i++) ends[firstChunk + i] = count + window.ends[i];
      count = needed;
    });
    if (ids.length <= KEPT_OUTPUT_IDS) this.#output = ids;
    return { ids: ids.slice(0, count), ends };
  }

  #forEachWindow(
    chunks: Chunks,
    visit: (window: EncodedBatch, firstChunk: number, bytesLeft: number) => void,
  ): void {
    const { bytes, ends, tokens } = chunks;
    if (bytes.length <= this.#sizes.windowBytes) {
      visit(this.#encodeWindow(chunks), 0, 0);
      return;
    }
    for (let start = 0, first = 0; first < ends.length; ) {
      const target = Math.min(start + this.#sizes.windowBytes, bytes.length);
      let last = first;
      while (ends[last] < target) last++;
      const end = this.#nextCut(bytes, target, ends[last]);
      // A chunk that is cut goes on in the next window, and its token with it.
      const next = end === ends[last] ? last + 1 : last;
      const window = this.#encodeWindow({
        bytes: bytes.subarray(start, end),
        ends: ends.subarray(first, last + 1).map((at) => Math.min(at, end) - start),
        tokens: tokens?.subarray(first, next),
      });
      visit(window, first, bytes.length - end);
      start = end;
      first = next;
    }
  }

  #nextCut(bytes: Uint8Array, from: number, chunkEnd: number): number {
    const { pattern, regex } = this.#model;
    if (pattern === null) return chunkEnd;
    // Normalization and added tokens are done with by now.
    this.#isCut ??= createCutTest({
      pattern,
      regex,
      normalize: null,
      specials: [],
    });
    let at = from;
    while (at < chunkEnd && !this.#isCut(bytes, at)) at++;
    return at;
  }

  #encodeWindow(window: Chunks): EncodedBatch {
    const { length } = window.bytes;
    if (length > MAX_WINDOW_BYTES) throw tooLong(length, this.#model);
    const kernel = this.#kernel ?? new EncoderKernel(this.#model, this.#sizes.cacheBucketBits);
    this.#kernel = undefined;
    const encoded = kernel.encode(window);
    const unknown = kernel.takeUnknown();
    // The kernel is dropped here too, or its cache would hide the error next time.
    if (unknown >= 0 && this.#model.unkId === null) throw noIdFor(unknown, this.#model);
    if (length < OVERSIZED_WINDOW_BYTES) this.#kernel = kernel;
    return encoded;
  }
}

function tooLong(bytes: number, { pattern }: Model): PairmillError {
  const reason = pattern ? "with no place to cut them" : "under a custom regex";
  return new PairmillError(
    "LIMIT_EXCEEDED",
    `cannot encode ${bytes} bytes ${reason}; the limit is ${MAX_WINDOW_BYTES / 2 ** 20} MiB`,
    { hint: "divide the text into smaller documents" },
  );
}

function noIdFor(symbol: number, { alphabet }: Model): PairmillError {
  const hex = symbol.toString(16).toUpperCase();
  const name =
    alphabet === "bytes" ? `byte 0x${hex.padStart(2, "0")}` : `character U+${hex.padStart(4, "0")}`;
  return new PairmillError("UNSUPPORTED", `the tokenizer has no id for the ${name}`, {
    hint: "it has no unknown token either, so remove that from the text, or use another tokenizer",
  });
}
