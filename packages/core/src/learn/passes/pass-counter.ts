import { BLOCK_BYTES } from "../../counts/block.ts";
import { type DrainExports, drainTable } from "../../counts/drain-table.ts";
import { MAX_COUNTER_BYTES } from "../../counts/word-counter.ts";
import { wasmBase64 } from "../../kernel/generated/pass.ts";
import { instantiate } from "../../kernel/instantiate.ts";
import {
  type Encoding,
  type EncodingExports,
  encodingSince,
  idBytesFor,
  loadEncoding,
} from "../encoding.ts";

const UNFORMED = -1;

/** One reading of all the words. It can be sent to another thread. */
export interface Pass {
  encoding: Encoding;
  /** Null to count pairs. To count fragments: the left and right id of each pair not to cut at. */
  keptPairs: Uint32Array | null;
}

interface PassExports extends EncodingExports, DrainExports {
  heapTop(): number;
  startPass(merges: number, idBytes: number, keptPairs: number): void;
  joinPair(left: number, right: number): void;
  keepPair(left: number, right: number): void;
  reserveBlock(bytes: number): number;
  addBlock(bytes: number): number;
  encodedAddress(): number;
  peakBytesAfter(newKeys: number): number;
  reserveDrain(blockBytes: number, maxKeyBytes: number): number;
}

/**
 * Makes one thread's part of a pass. It takes blocks of words, in any order and with any repeats,
 * and gives sorted counts whose words are pairs or fragments, spelled in token ids.
 */
export class PassCounter {
  readonly #kernel = instantiate<PassExports>(wasmBase64);
  readonly #limitBytes: number;
  #maxKeyBytes = 0;
  #blockAddress = 0;

  /** `encodedAt` is for words that an earlier pass encoded: the tokens that there were then. */
  constructor(pass: Pass, encodedAt: number | null, memoryBytes: number = MAX_COUNTER_BYTES) {
    const kernel = this.#kernel;
    const encoding = encodingSince(pass.encoding, encodedAt);
    const kept = pass.keptPairs ?? [];
    loadEncoding(kernel, encoding);
    kernel.startPass(encoding.merges.length / 3, idBytesFor(encoding.tokens), kept.length / 2);
    forEachJoin(encoding, kernel.joinPair);
    for (let i = 0; i < kept.length; i += 2) kernel.keepPair(kept[i], kept[i + 1]);
    this.#limitBytes = Math.min(memoryBytes, MAX_COUNTER_BYTES);
  }

  /** Returns the block's words in token ids, unsorted, and valid until the next call. */
  add(block: Uint8Array): Uint8Array {
    const kernel = this.#kernel;
    const address = kernel.reserveBlock(block.length) >>> 0;
    new Uint8Array(kernel.memory.buffer, address, block.length).set(block);
    const length = kernel.addBlock(block.length);
    if (length > this.#maxKeyBytes) {
      this.#maxKeyBytes = 2 * length;
      this.#blockAddress = kernel.reserveDrain(BLOCK_BYTES, this.#maxKeyBytes) >>> 0;
    }
    return new Uint8Array(kernel.memory.buffer, kernel.encodedAddress() >>> 0, length);
  }

  /** Whether to drain before the next block. */
  get isFull(): boolean {
    // Memory that is already taken cannot be given back, so it may as well be used.
    const limit = Math.max(this.#limitBytes, this.#kernel.heapTop() >>> 0);
    return this.#kernel.peakBytesAfter(BLOCK_BYTES) > limit;
  }

  /** Yields the counts as sorted blocks, and then empties the table. */
  drain(): Generator<Uint8Array> {
    return drainTable(this.#kernel, this.#blockAddress);
  }
}

/** For each merge that can apply, gives the two neighbours that it joins, as the words spell them. */
function forEachJoin(encoding: Encoding, join: (left: number, right: number) => void): void {
  const { merges, tokens, symbols, idBytes } = encoding;
  const spelled = idBytes > 0 ? tokens - merges.length / 3 : 0;
  const firsts = new Int32Array(tokens).map((_, id) => (id < spelled ? id : UNFORMED));
  for (let i = 1; i < symbols.length; i += 2) firsts[symbols[i]] = symbols[i];
  const lasts = firsts.slice();
  // A base may list a merge before those that form its parts.
  for (let isGrowing = true; isGrowing; ) {
    isGrowing = false;
    for (let i = 0; i < merges.length; i += 3) {
      const [left, right, result] = [merges[i], merges[i + 1], merges[i + 2]];
      if (firsts[left] === UNFORMED || firsts[right] === UNFORMED) continue;
      join(lasts[left], firsts[right]);
      if (firsts[result] !== UNFORMED) continue;
      firsts[result] = firsts[left];
      lasts[result] = lasts[right];
      isGrowing = true;
    }
  }
}
