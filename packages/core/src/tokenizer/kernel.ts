import { wasmBase64 } from "../kernel/generated/encoder.ts";
import { instantiate } from "../kernel/instantiate.ts";
import { Scanner, type ScannerExports } from "../words/scanner.ts";
import type { Chunks } from "./chunks.ts";
import { forEachMerge, MAX_VOCAB_SIZE, type Model } from "./model.ts";
import { specialIds, symbolIds, TokenBytes } from "./token-bytes.ts";

/** What assembly/entries/encoder.ts exports. */
export interface EncoderExports extends ScannerExports {
  allocate(bytes: number): number;
  reserveMerges(count: number): void;
  addMerge(left: number, right: number, result: number): void;
  setMerge(left: number, right: number, result: number, rank: number): void;
  reserveWord(length: number): void;
  applyMerges(ids: number, length: number): number;
  initSymbols(chars: boolean, unknownId: number): void;
  addSymbol(symbol: number, id: number): void;
  takeUnknown(): number;
  reserveWholeWords(count: number): void;
  addWholeWord(address: number, length: number, id: number): void;
  initCache(bucketBits: number): void;
  reserveChunks(bytes: number, chunks: number): void;
  chunkEndsAddress(): number;
  chunkTokensAddress(): number;
  outputAddress(): number;
  encode(chunks: number): number;
  isUtf8(address: number, length: number): number;
}

/** Ids laid end to end. Document `i` is `ids[ends[i - 1] ?? 0, ends[i])`. */
export interface EncodedBatch {
  ids: Uint32Array;
  ends: Uint32Array;
}

export function newEncoderInstance(): EncoderExports {
  return instantiate<EncoderExports>(wasmBase64);
}

/** An instance of the encoding kernel that holds a model. */
export class EncoderKernel {
  readonly #kernel = newEncoderInstance();
  readonly #scanner: Scanner;

  constructor(model: Model, cacheBucketBits: number) {
    const kernel = this.#kernel;
    this.#scanner = new Scanner(kernel, model);
    kernel.initCache(cacheBucketBits);
    kernel.initSymbols(model.alphabet === "chars", model.unkId ?? MAX_VOCAB_SIZE);
    for (const [symbol, id] of symbolIds(model)) kernel.addSymbol(symbol, id);
    kernel.reserveMerges(model.merges.length / 3);
    forEachMerge(model, kernel.addMerge);
    if (model.ignoreMerges) this.#addWholeWords(model);
  }

  /** The ids of each chunk, in views of the kernel's memory that last until the next call. */
  encode(chunks: Chunks): EncodedBatch {
    const kernel = this.#kernel;
    const count = chunks.ends.length;
    this.#scanner.load(chunks);
    kernel.reserveChunks(chunks.bytes.length, count);
    this.#view(kernel.chunkEndsAddress(), count).set(chunks.ends);
    const tokens = this.#view(kernel.chunkTokensAddress(), count).fill(0);
    if (chunks.tokens) tokens.set(chunks.tokens);
    const length = kernel.encode(count);
    return {
      ids: this.#view(kernel.outputAddress(), length),
      ends: this.#view(kernel.chunkEndsAddress(), count),
    };
  }

  /** A byte or code point without an id that was met since the last call, or -1. */
  takeUnknown(): number {
    return this.#kernel.takeUnknown();
  }

  #addWholeWords(model: Model): void {
    const kernel = this.#kernel;
    const tokens = new TokenBytes(model);
    const specials = specialIds(model);
    const address = kernel.allocate(tokens.bytes.length);
    new Uint8Array(kernel.memory.buffer).set(tokens.bytes, address);
    kernel.reserveWholeWords(model.listedSize);
    for (let id = 0; id < model.listedSize; id++) {
      const length = tokens.lengthOf(id);
      if (length > 0 && !tokens.literal.has(id) && !specials.has(id)) {
        kernel.addWholeWord(address + tokens.offsets[id], length, id);
      }
    }
  }

  #view(address: number, length: number): Uint32Array {
    return new Uint32Array(this.#kernel.memory.buffer, address >>> 0, length);
  }
}
