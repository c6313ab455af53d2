/**
 * Documents laid end to end as valid UTF-8. Document `i` is `bytes[ends[i - 1] ?? 0, ends[i])`, and
 * may be empty. The last end is `bytes.length`. No word spans an end.
 */
export interface Batch {
  bytes: Uint8Array;
  ends: Uint32Array;
  /** Whether the last document goes on after a safe cut, in another batch. */
  open?: boolean;
  /** Whether the first document is the rest of one that was left `open`. */
  continues?: boolean;
  /** Whether the documents are lines, each with its line end. */
  areLines?: boolean;
}

export function oneDocument(bytes: Uint8Array): Batch {
  return { bytes, ends: Uint32Array.of(bytes.length) };
}
