/** Whole numbers from 1 to 2^31 - 2, the same for the same seed. */
export function seeded(seed = 1): () => number {
  let state = seed;
  return () => {
    state = (state * 48271) % 2147483647;
    return state;
  };
}
