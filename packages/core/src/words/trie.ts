export const NONE = -1;
const ROOT = -2;

/**
 * Byte strings with a number each. A node is a slot of an open-addressed table, found by its parent
 * and its byte. Gemma's line ends are added tokens, and a `Map` of edges was too slow for them.
 */
export class Trie {
  /** NONE in an empty slot. */
  readonly #parents: Int32Array;
  readonly #bytes: Uint8Array;
  /** The number of the string that ends at a node, or NONE. */
  readonly #values: Int32Array;
  readonly #shift: number;

  /** The strings may have `totalBytes` in all. */
  constructor(totalBytes: number) {
    this.#shift = Math.clz32(2 * totalBytes + 1);
    const slots = 2 ** (32 - this.#shift);
    this.#parents = new Int32Array(slots).fill(NONE);
    this.#bytes = new Uint8Array(slots);
    this.#values = new Int32Array(slots).fill(NONE);
  }

  /** The string must not be empty. If it is added twice, it keeps its first number. */
  add(string: Uint8Array, value: number): void {
    let node = ROOT;
    for (const byte of string) {
      const slot = this.#slotOf(node, byte);
      this.#parents[slot] = node;
      this.#bytes[slot] = byte;
      node = slot;
    }
    if (this.#values[node] === NONE) this.#values[node] = value;
  }

  /** The number of the longest string that `text[start, end)` starts with, or NONE. */
  longestAt(text: Uint8Array, start: number, end: number): number {
    let value = NONE;
    for (let at = start, node = ROOT; at < end; at++) {
      node = this.#slotOf(node, text[at]);
      if (this.#parents[node] === NONE) break;
      if (this.#values[node] !== NONE) value = this.#values[node];
    }
    return value;
  }

  /** The child's slot, or the empty one where it would go. */
  #slotOf(parent: number, byte: number): number {
    const parents = this.#parents;
    let slot = Math.imul((parent << 8) | byte, 0x9e3779b1) >>> this.#shift;
    while (parents[slot] !== NONE && (parents[slot] !== parent || this.#bytes[slot] !== byte)) {
      slot = (slot + 1) & (parents.length - 1);
    }
    return slot;
  }
}
