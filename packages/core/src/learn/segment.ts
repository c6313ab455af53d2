import { wasmBase64 } from "../kernel/generated/segment.ts";
import { instantiate } from "../kernel/instantiate.ts";
import { type EncodingExports, loadEncoding } from "./encoding.ts";
import { NARROW_TOKENS, workingBytes } from "./memory.ts";
import { type Layout, Operation, reportRows } from "./messages.ts";

interface SegmentExports extends EncodingExports {
  memory: WebAssembly.Memory;
  heapTop(): number;
  reserveBlock(bytes: number): number;
  reserveTables(groups: number, vocabSize: number, lists: number, rows: number): number;
  measureSome(limit: number): boolean;
  startLayout(wide: boolean, hasMerges: boolean): number;
  layOutSome(limit: number): boolean;
  indexPages(): void;
  resetSpans(tokens: number): void;
  startCompacting(): void;
  compactSome(limit: number): boolean;
  widen(): void;
  clearLists(bytes: number): number;
  cellCount(): number;
  totalPairCount(): number;
  startRecount(tokens: number): void;
  recountSome(start: number, end: number): void;
  maxSuccessors(token: number): number;
  successors(start: number, end: number): number;
  startListing(pairs: number, tokens: number): void;
  choosePair(number: number, left: number, right: number): void;
  listSome(start: number, end: number): void;
  keepLists(index: number): void;
  stopLogging(): void;
  merge(start: number, end: number): number;
  requestAddress(): number;
  usedPositions(): number;
  reportAddress(): number;
}

/** Cells in one slice of a long pass. The first calls run unoptimized, so it is small. */
const SLICE = 1 << 16;

/** Some of the words, in a kernel of their own. Long passes are generators that yield at slices. */
export class Segment {
  readonly #kernel = instantiate<SegmentExports>(wasmBase64);
  #workingBytes = 0;
  #isCompact = true;
  /** When the cells were last compacted. */
  #tokens = 0;
  /** Bytes of counts taken in. */
  bytes = 0;
  /** How many positions the lists may hold. */
  room = 0;
  /** How many they held before the latest merges. */
  usedPositions = 0;

  get memoryBytes(): number {
    return this.#kernel.heapTop() >>> 0;
  }

  addWords(block: Uint8Array): void {
    const address = this.#kernel.reserveBlock(block.length) >>> 0;
    new Uint8Array(this.#kernel.memory.buffer, address, block.length).set(block);
    this.bytes += block.length;
  }

  *layOut(layout: Layout): Generator<void> {
    const { tokens, vocabSize, lists, byCodePoint, weights, merges } = layout;
    const kernel = this.#kernel;
    const address =
      kernel.reserveTables(weights.length, vocabSize, lists, reportRows(vocabSize)) >>> 0;
    new Float64Array(kernel.memory.buffer, address, weights.length).set(weights);
    loadEncoding(kernel, layout);

    while (kernel.measureSome(SLICE)) yield;
    const isWide = tokens >= NARROW_TOKENS;
    this.#workingBytes = workingBytes(kernel.startLayout(isWide, merges.length > 0), isWide);
    while (kernel.layOutSome(SLICE)) yield;
    kernel.indexPages();
    kernel.resetSpans(tokens);
    // Tokens of several bytes leave their words shorter than the room they were given.
    this.#isCompact = !byCodePoint && merges.length === 0;
  }

  *compact(tokens: number): Generator<void> {
    const kernel = this.#kernel;
    if (!this.#isCompact) {
      kernel.startCompacting();
      while (kernel.compactSome(SLICE)) yield;
      kernel.resetSpans(tokens);
      this.#isCompact = true;
    }
    if (tokens >= NARROW_TOKENS) kernel.widen();
    this.#tokens = tokens;
    this.room = kernel.clearLists(this.#workingBytes);
  }

  *recount(tokens: number): Generator<void, number[]> {
    this.#kernel.startRecount(tokens);
    yield* this.#pass(this.#kernel.recountSome, this.#kernel.cellCount());
    return Array.from({ length: tokens }, (_, token) => this.#kernel.maxSuccessors(token));
  }

  *list(pairs: Float64Array): Generator<void> {
    const kernel = this.#kernel;
    kernel.startListing(pairs.length / 3, this.#tokens);
    for (let i = 0; i < pairs.length; i += 3)
      kernel.choosePair(pairs[i], pairs[i + 1], pairs[i + 2]);
    yield* this.#pass(kernel.listSome, kernel.cellCount() - 1);
    this.usedPositions = kernel.usedPositions();
  }

  totalPairCount(): number {
    return this.#kernel.totalPairCount();
  }

  /** Returns rows that are valid until the next call. */
  successors(start: number, end: number): Float64Array {
    return this.#rows(this.#kernel.successors(start, end));
  }

  /** Takes a `Merge` or `LastMerge` request. Returns rows that are valid until the next call. */
  merge(request: Float64Array): Float64Array {
    const kernel = this.#kernel;
    new Float64Array(kernel.memory.buffer, kernel.requestAddress() >>> 0, request.length).set(
      request,
    );
    kernel.keepLists(2);
    if (request[0] === Operation.LastMerge) kernel.stopLogging();
    this.usedPositions = kernel.usedPositions();
    this.#isCompact = false;
    return this.#rows(kernel.merge(request[1], request.length));
  }

  *#pass(slice: (start: number, end: number) => void, end: number): Generator<void> {
    for (let start = 1; start < end; start += SLICE)
      yield slice(start, Math.min(start + SLICE, end));
  }

  #rows(count: number): Float64Array {
    const kernel = this.#kernel;
    return new Float64Array(kernel.memory.buffer, kernel.reportAddress() >>> 0, 2 * count);
  }
}
