import { BLOCK_BYTES } from "../../counts/block.ts";
import { type DrainExports, drainTable } from "../../counts/drain-table.ts";
import { type Counter, MAX_COUNTER_BYTES } from "../../counts/word-counter.ts";
import { wasmBase64 } from "../../kernel/generated/text-pass.ts";
import { instantiate } from "../../kernel/instantiate.ts";
import { OffsetList } from "../../number-list.ts";
import { textPipelineOf } from "../../pipeline/pipeline.ts";
import { createPreparer } from "../../pipeline/prepare.ts";
import { stagesOf } from "../../pipeline/stages.ts";
import { modelOfMerges } from "../../tokenizer/from-learned.ts";
import { joinsOf } from "../../tokenizer/joins.ts";
import { EncoderKernel } from "../../tokenizer/kernel.ts";
import { charStart } from "../../unicode/utf8.ts";
import type { Batch } from "../../words/batch.ts";
import { Scanner, type ScannerExports } from "../../words/scanner.ts";
import type { WordSettings } from "../../words/settings.ts";
import { idBytesFor } from "../encoding.ts";
import type { Learned } from "../learned.ts";

/** One reading of the corpus, whose words are encoded with these merges. Plain JSON. */
export interface TextPass extends Pick<Learned, "chars" | "merges">, TextPassSize {
  /** Null to count pairs. To count fragments: the buckets of the pairs not to cut at. */
  keptBuckets: number[] | null;
}

export interface TextPassSize {
  /** The tokens that the merges make up, with the specials and the alphabet. */
  tokens: number;
  /** Pairs are counted in 2 to this power of buckets. */
  bucketBits: number;
}

interface TextPassExports extends ScannerExports, DrainExports {
  heapTop(): number;
  startPass(idBytes: number, firstSymbol: number): void;
  reserveBuckets(bits: number, counts: boolean): void;
  keepBucket(bucket: number): void;
  nextWords(): number;
  wordBoundsAddress(): number;
  reserveIds(count: number): number;
  addPairs(ids: number, words: number): void;
  addFragments(ids: number, words: number): void;
  nextBuckets(block: number, blockBytes: number): number;
  peakBytesAfter(newKeys: number): number;
  reserveDrain(blockBytes: number, maxKeyBytes: number): number;
}

const NO_SPLITS = {
  pattern: null,
  regex: null,
  normalize: null,
  pipeline: { normalizer: null, pre_tokenizer: null },
};
/** The encoder takes about this much text at a time. */
const WINDOW_BYTES = 1 << 16;
/** The kernel's counts have 31 bits, and one more batch must not overflow them. */
const MAX_TOKENS = 2 ** 30;
/** The encoder's cache has 2 to this power of buckets, or the most if memory is plentiful. */
const CACHE_BITS = { least: 15, most: 19 };
/** For each of them: its slots, those that it has outgrown, and its share of the long words. */
const CACHE_BUCKET_BYTES = 150;
/** For each token: its string while the encoder is made, and the encoder's table of merges. */
const TOKEN_BYTES = 200;
/** The tables and buffers of both kernels. */
const FIXED_BYTES = 2 ** 22;

/** What a `TextCounter` takes beside the memory that it is given, which is at least 16 MiB. */
export function textPassBytes({ tokens, bucketBits }: TextPassSize): number {
  const cache = CACHE_BUCKET_BYTES * 2 ** CACHE_BITS.least;
  return FIXED_BYTES + cache + tokens * TOKEN_BYTES + Math.max(0, 4 * 2 ** bucketBits - 2 ** 24);
}

/** Makes one thread's part of a pass over the corpus. Its counts are of buckets, or of fragments. */
export class TextCounter implements Counter {
  words = 0;
  cutWords = 0;
  readonly #kernel = instantiate<TextPassExports>(wasmBase64);
  readonly #scanner: Scanner;
  readonly #prepare: (batch: Batch) => Batch;
  /** It splits nothing, so it cuts each word into the short parts that no merge joins, and caches those. */
  readonly #encoder: EncoderKernel;
  readonly #countsPairs: boolean;
  readonly #maxWordBytes: number;
  readonly #limitBytes: number;
  readonly #blockAddress: number;
  /** The words that wait for the encoder, as their ends from `#start`. */
  readonly #ends = new OffsetList();
  #start = 0;
  #tokens = 0;

  constructor(words: WordSettings, pass: TextPass, memoryBytes: number = MAX_COUNTER_BYTES) {
    const kernel = this.#kernel;
    const stages = stagesOf(textPipelineOf(words));
    this.#scanner = new Scanner(kernel, stages);
    this.#prepare = createPreparer(stages, words.specials);
    this.#countsPairs = pass.keptBuckets === null;
    this.#maxWordBytes = words.maxWordBytes;

    const spareBytes = Math.max(1, (memoryBytes - 2 ** 24) / 2);
    const fitting = Math.floor(Math.log2(spareBytes / CACHE_BUCKET_BYTES));
    const cacheBits = Math.min(Math.max(fitting, CACHE_BITS.least), CACHE_BITS.most);
    const cacheBytes = CACHE_BUCKET_BYTES * (2 ** cacheBits - 2 ** CACHE_BITS.least);
    this.#limitBytes = Math.min(memoryBytes - cacheBytes, MAX_COUNTER_BYTES);
    // Any special may stand for unknown characters, since the text holds none.
    const roles = { unkToken: words.specials[0] };
    const model = modelOfMerges({ ...pass, words: { ...words, ...NO_SPLITS }, roles });
    this.#encoder = new EncoderKernel(model, joinsOf(model), cacheBits);

    const idBytes = idBytesFor(pass.tokens);
    kernel.startPass(idBytes, pass.chars ? words.specials.length : 0);
    kernel.reserveBuckets(pass.bucketBits, this.#countsPairs);
    for (const bucket of pass.keptBuckets ?? []) kernel.keepBucket(bucket);
    this.#blockAddress = kernel.reserveDrain(BLOCK_BYTES, idBytes * words.maxWordBytes) >>> 0;
  }

  add(batch: Batch): void {
    const kernel = this.#kernel;
    const prepared = this.#prepare(batch);
    this.#scanner.load(prepared);
    this.#start = 0;
    for (let count = kernel.nextWords(); count > 0; count = kernel.nextWords()) {
      // Counting may grow the kernel's memory, which ends a view of it.
      const bounds = new Uint32Array(kernel.memory.buffer, kernel.wordBoundsAddress(), count + 1);
      this.#addWords(prepared.bytes, bounds.slice());
    }
    if (this.#ends.length > 0) this.#countWaiting(prepared.bytes);
  }

  get isFull(): boolean {
    // Memory that is already taken cannot be given back, so it may as well be used.
    const limit = Math.max(this.#limitBytes, this.#kernel.heapTop() >>> 0);
    const hasRoom = this.#countsPairs || this.#kernel.peakBytesAfter(WINDOW_BYTES) <= limit;
    return !hasRoom || this.#tokens >= MAX_TOKENS;
  }

  *drain(): Generator<Uint8Array> {
    const kernel = this.#kernel;
    const address = this.#blockAddress;
    this.words = this.cutWords = this.#tokens = 0;
    if (!this.#countsPairs) return yield* drainTable(kernel, address);
    for (;;) {
      const length = kernel.nextBuckets(address, BLOCK_BYTES);
      if (length === 0) return;
      yield new Uint8Array(kernel.memory.buffer, address, length);
    }
  }

  #addWords(text: Uint8Array, bounds: Uint32Array): void {
    const maxBytes = this.#maxWordBytes;
    for (let i = 1; i < bounds.length; i++) {
      const end = bounds[i];
      if (end - bounds[i - 1] > maxBytes) this.cutWords++;
      for (let at = bounds[i - 1]; at < end; this.words++) {
        at = end - at > maxBytes ? charStart(text, at + maxBytes) : end;
        this.#ends.push(at - this.#start);
        if (at - this.#start >= WINDOW_BYTES) this.#countWaiting(text);
      }
    }
  }

  #countWaiting(text: Uint8Array): void {
    const kernel = this.#kernel;
    const waiting = this.#ends.view();
    const bytes = text.subarray(this.#start, this.#start + waiting[waiting.length - 1]);
    const { ids, ends } = this.#encoder.encode({ bytes, ends: waiting });
    const address = kernel.reserveIds(ids.length) >>> 0;
    const target = new Uint32Array(kernel.memory.buffer, address, ids.length + ends.length);
    target.set(ids);
    target.set(ends, ids.length);
    if (this.#countsPairs) kernel.addPairs(ids.length, ends.length);
    else kernel.addFragments(ids.length, ends.length);
    this.#tokens += ids.length;
    this.#start += bytes.length;
    this.#ends.length = 0;
  }
}
