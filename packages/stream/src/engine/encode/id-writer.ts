import type { EncodedBatch } from "@pairmill/core/internal";

/** The width of an id, as numpy names it. */
export type Dtype = "uint8" | "uint16" | "uint32";

/** From the narrowest to the widest. */
export const ID_ARRAYS = { uint8: Uint8Array, uint16: Uint16Array, uint32: Uint32Array } as const;

export type Ids = InstanceType<(typeof ID_ARRAYS)[Dtype]>;

export const idBytes = (dtype: Dtype): number => ID_ARRAYS[dtype].BYTES_PER_ELEMENT;

/**
 * Gathers the ids of batches at their final width, with an id before and after each document if
 * asked. The first document of a buffer gets no BOS, since it may have begun in an earlier one.
 */
export class IdWriter {
  readonly #array: (typeof ID_ARRAYS)[Dtype];
  readonly #bosId: number | null;
  readonly #eosId: number | null;
  #ids: Ids;
  #idCount = 0;
  #ends: number[] = [];

  constructor(dtype: Dtype, bosId: number | null, eosId: number | null) {
    this.#array = ID_ARRAYS[dtype];
    this.#bosId = bosId;
    this.#eosId = eosId;
    this.#ids = new this.#array(0);
  }

  /** If `open`, the last document goes on in the next batch. */
  add({ ids, ends }: EncodedBatch, open: boolean): void {
    const finished = ends.length - Number(open);
    const [bosId, eosId] = [this.#bosId, this.#eosId];
    const out = this.#reserve(ids.length + 2 * ends.length);
    let at = this.#idCount;
    if (bosId === null && eosId === null) {
      out.set(ids, at);
      for (let i = 0; i < finished; i++) this.#ends.push(at + ends[i]);
      this.#idCount += ids.length;
      return;
    }
    for (let i = 0, from = 0; i < ends.length; i++) {
      if (bosId !== null && this.#ends.at(-1) === at) out[at++] = bosId;
      for (const end = ends[i]; from < end; ) out[at++] = ids[from++];
      if (i === finished) break;
      if (eosId !== null) out[at++] = eosId;
      this.#ends.push(at);
    }
    this.#idCount = at;
  }

  layout(): { idCount: number; ends: Uint32Array } {
    return { idCount: this.#idCount, ends: new Uint32Array(this.#ends) };
  }

  /** Gives the ids away, and starts afresh in another buffer. */
  swap(spare: ArrayBuffer): ArrayBuffer {
    const full = this.#ids.buffer;
    const length = Math.floor(spare.byteLength / this.#array.BYTES_PER_ELEMENT);
    this.#ids = new this.#array(spare, 0, length);
    this.#idCount = 0;
    this.#ends = [];
    return full;
  }

  #reserve(more: number): Ids {
    const needed = this.#idCount + more;
    if (needed > this.#ids.length) {
      const grown = new this.#array(2 * needed);
      grown.set(this.#ids.subarray(0, this.#idCount));
      this.#ids = grown;
    }
    return this.#ids;
  }
}
