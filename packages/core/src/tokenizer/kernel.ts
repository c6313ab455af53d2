import { wasmBase64 } from "../kernel/generated/encoder.ts";
import { instantiate } from "../kernel/instantiate.ts";
import type { Chunks } from "../pipeline/chunks.ts";
import { stagesOf } from "../pipeline/stages.ts";
import { Scanner, type ScannerExports } from "../words/scanner.ts";
import { fallbackIds, placesOf, symbolIds } from "./alphabet.ts";
import { type Joins, SPACE } from "./joins.ts";
import { forEachMerge, hasAffixes, MAX_VOCAB_SIZE, type Model } from "./model.ts";
import { TokenBytes, wholeWordIds } from "./token-bytes.ts";

/** A listed symbol is its id, its start and its end. */
export const SYMBOL_FIELDS = 3;
/** The id of a listed symbol that is unknown to a tokenizer with no unknown token. */
export const NO_ID: number = MAX_VOCAB_SIZE;

/** What assembly/entries/encoder.ts exports. */
export interface EncoderExports extends ScannerExports {
  allocate(bytes: number): number;
  reserveMerges(count: number): void;
  setMerge(left: number, right: number, result: number, rank: number): void;
  reserveWord(length: number): void;
  applyMerges(ids: number, length: number): number;
  initSymbols(chars: boolean, hasPlaces: boolean, unknownId: number, fuses: boolean): void;
  addSymbol(symbol: number, place: number, id: number): void;
  addFallback(byte: number, id: number): void;
  cutUnjoined(length: number, joinBits: number, knowsAll: boolean): void;
  reserveSymbols(bytes: number): number;
  listSymbols(base: number): number;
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
  readonly #joins: { address: number; knowsAll: boolean } | undefined;

  constructor(model: Model, joins: Joins | undefined, cacheBucketBits: number) {
    const kernel = this.#kernel;
    const stages = stagesOf(model.pipeline);
    this.#scanner = new Scanner(kernel, stages);
    this.#joins = joins && { address: this.#copyIn(joins.bits), knowsAll: joins.knowsAll };
    kernel.initCache(cacheBucketBits);
    kernel.initSymbols(
      stages.alphabet === "chars",
      hasAffixes(model),
      model.unkId ?? NO_ID,
      model.fuseUnk,
    );
    for (const place of placesOf(model)) {
      for (const [symbol, id] of symbolIds(model, place)) kernel.addSymbol(symbol, place, id);
    }
    if (joins?.spaceAlias) kernel.addSymbol(SPACE, 0, joins.spaceAlias.id);
    for (const [byte, id] of fallbackIds(model)) kernel.addFallback(byte, id);
    kernel.reserveMerges(model.merges.length / 3);
    let index = 0;
    forEachMerge(model, (left, right, result) => {
      kernel.setMerge(left, right, result, model.ranks?.[index] ?? index);
      index++;
    });
    if (model.ignoreMerges) this.#addWholeWords(model);
  }

  /** The ids of each chunk, in views of the kernel's memory that last until the next call. */
  encode(chunks: Chunks): EncodedBatch {
    const kernel = this.#kernel;
    const count = chunks.ends.length;
    this.#load(chunks);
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

  /** The symbols of the chunks, with `base` added to their positions. It lasts until the next call. */
  listSymbols(chunks: Chunks, base: number): Uint32Array {
    this.#load(chunks);
    const address = this.#kernel.reserveSymbols(chunks.bytes.length);
    return this.#view(address, this.#kernel.listSymbols(base) * SYMBOL_FIELDS);
  }

  /** A byte or code point without an id that was met since the last call, or -1. */
  takeUnknown(): number {
    return this.#kernel.takeUnknown();
  }

  #load(chunks: Chunks): void {
    this.#scanner.load(chunks);
    if (!this.#joins) return;
    this.#kernel.cutUnjoined(chunks.bytes.length, this.#joins.address, this.#joins.knowsAll);
  }

  #copyIn(bytes: Uint8Array): number {
    const address = this.#kernel.allocate(bytes.length);
    new Uint8Array(this.#kernel.memory.buffer).set(bytes, address);
    return address;
  }

  #addWholeWords(model: Model): void {
    const kernel = this.#kernel;
    const tokens = new TokenBytes(model);
    const address = this.#copyIn(tokens.bytes);
    kernel.reserveWholeWords(model.listedSize);
    for (const id of wholeWordIds(model, tokens)) {
      kernel.addWholeWord(address + tokens.offsets[id], tokens.lengthOf(id), id);
    }
  }

  #view(address: number, length: number): Uint32Array {
    return new Uint32Array(this.#kernel.memory.buffer, address >>> 0, length);
  }
}
