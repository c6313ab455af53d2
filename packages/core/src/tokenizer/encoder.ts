import { PairmillError } from "../error.ts";
import { OffsetList } from "../number-list.ts";
import type { Chunks } from "../pipeline/chunks.ts";
import { alphabetOf, stagesOf } from "../pipeline/stages.ts";
import type { Batch } from "../words/batch.ts";
import { type CutTest, createCutTest } from "../words/cuts.ts";
import { isBasic } from "./basic.ts";
import { Chunker } from "./chunker.ts";
import { type Joins, joinsOf } from "./joins.ts";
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

/** Some of the text, with the index of its first chunk and the position of its first byte. */
interface Window extends Chunks {
  firstChunk: number;
  start: number;
}

/** Encodes batches of any size, a window at a time. */
export class Encoder {
  readonly chunker: Chunker;
  /** A byte or character that was left out for lack of an id, by name. */
  dropped: string | undefined;
  readonly #model: Model;
  readonly #joins: Joins | undefined;
  readonly #sizes: EncoderSizes;
  /** The buffer is reused while it is small, since fresh pages cost more than copying. */
  #output = new Uint32Array(0);
  #kernel: EncoderKernel | undefined;
  #isCut: CutTest | undefined;

  constructor(model: Model, sizes: EncoderSizes = DEFAULT_SIZES) {
    this.#model = model;
    this.#joins = joinsOf(model);
    this.#sizes = sizes;
    this.chunker = new Chunker(model, this.#joins?.spaceAlias?.edit);
  }

  encode(batch: Batch, allowSpecial: boolean): EncodedBatch {
    const chunks = this.chunker.cut(batch, allowSpecial);
    const { ids, ends } = this.encodeChunks(chunks);
    return { ids, ends: chunks.documentEnds?.map((count) => ends[count - 1] ?? 0) ?? ends };
  }

  count(batch: Batch, allowSpecial: boolean): number {
    let count = 0;
    for (const window of this.#windowsOf(this.chunker.cut(batch, allowSpecial))) {
      count += this.#inKernel(window, (kernel) => kernel.encode(window)).ids.length;
    }
    return count;
  }

  encodeChunks(chunks: Chunks): EncodedBatch {
    const ends = new Uint32Array(chunks.ends.length);
    let ids = this.#output;
    let count = 0;
    for (const window of this.#windowsOf(chunks)) {
      const encoded = this.#inKernel(window, (kernel) => kernel.encode(window));
      const needed = count + encoded.ids.length;
      if (needed > ids.length) {
        // Most text has fewer ids than half its bytes, and pages never written cost nothing.
        const bytesLeft = chunks.bytes.length - window.start - window.bytes.length;
        const grown = new Uint32Array(needed + Math.ceil(bytesLeft / 2));
        grown.set(ids.subarray(0, count));
        ids = grown;
      }
      ids.set(encoded.ids, count);
      for (let i = 0; i < encoded.ends.length; i++)
        ends[window.firstChunk + i] = count + encoded.ends[i];
      count = needed;
    }
    if (ids.length <= KEPT_OUTPUT_IDS) this.#output = ids;
    return { ids: ids.slice(0, count), ends };
  }

  /** The symbols that the chunks' tokens are merged from; see `SYMBOL_FIELDS`. */
  listSymbols(chunks: Chunks): Uint32Array {
    const symbols = new OffsetList();
    for (const window of this.#windowsOf(chunks)) {
      symbols.append(this.#inKernel(window, (kernel) => kernel.listSymbols(window, window.start)));
    }
    return symbols.view();
  }

  #windowsOf(chunks: Chunks): Iterable<Window> {
    const { bytes, ends, tokens } = chunks;
    if (bytes.length > this.#sizes.windowBytes) return this.#divide(chunks);
    return [{ bytes, ends, tokens, firstChunk: 0, start: 0 }];
  }

  *#divide({ bytes, ends, tokens }: Chunks): Generator<Window> {
    for (let start = 0, first = 0; first < ends.length; ) {
      const target = Math.min(start + this.#sizes.windowBytes, bytes.length);
      let last = first;
      while (ends[last] < target) last++;
      const end = this.#nextCut(bytes, target, ends[last]);
      // A chunk that is cut goes on in the next window, and its token with it.
      const next = end === ends[last] ? last + 1 : last;
      yield {
        bytes: bytes.subarray(start, end),
        ends: ends.subarray(first, last + 1).map((at) => Math.min(at, end) - start),
        tokens: tokens?.subarray(first, next),
        firstChunk: first,
        start,
      };
      start = end;
      first = next;
    }
  }

  #nextCut(bytes: Uint8Array, from: number, chunkEnd: number): number {
    // Edits and added tokens are done with by now.
    const { splits } = stagesOf(this.#model.pipeline);
    const { isCut, joinedBytes } = this.#joins ?? {};
    this.#isCut ??=
      isCut && !joinedBytes
        ? isCut
        : createCutTest({ splits, normalize: null, specials: [], joinedBytes });
    let at = from;
    while (at < chunkEnd && !this.#isCut(bytes, at)) at++;
    return at;
  }

  #inKernel<Result>(window: Chunks, work: (kernel: EncoderKernel) => Result): Result {
    const { length } = window.bytes;
    if (length > MAX_WINDOW_BYTES) throw tooLong(length);
    const kernel =
      this.#kernel ?? new EncoderKernel(this.#model, this.#joins, this.#sizes.cacheBucketBits);
    this.#kernel = undefined;
    const result = work(kernel);
    const unknown = kernel.takeUnknown();
    if (unknown >= 0 && this.#model.unkId === null) {
      this.dropped ??= symbolName(unknown, this.#model);
      // The kernel is dropped here too, or its cache would hide the error next time.
      if (isBasic(this.#model)) throw noIdFor(symbolName(unknown, this.#model));
    }
    if (length < OVERSIZED_WINDOW_BYTES) this.#kernel = kernel;
    return result;
  }
}

function tooLong(bytes: number): PairmillError {
  return new PairmillError(
    "LIMIT_EXCEEDED",
    `cannot encode ${bytes} bytes with no place to cut them; the limit is ${MAX_WINDOW_BYTES / 2 ** 20} MiB`,
    { hint: "divide the text into smaller documents" },
  );
}

function symbolName(symbol: number, { pipeline }: Model): string {
  const hex = symbol.toString(16).toUpperCase();
  if (alphabetOf(pipeline) === "bytes") return `byte 0x${hex.padStart(2, "0")}`;
  return `character U+${hex.padStart(4, "0")}`;
}

function noIdFor(name: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `the tokenizer has no id for the ${name}`, {
    hint: "it has no unknown token either, so remove that from the text, or use another tokenizer",
  });
}
