// The sample is dealt into rounds, each a small sample of the whole corpus. The rounds that a word
// occurs in are the bits of its mask, and the masks say how fast more text brings new words.

export const ROUNDS = 16;
export const MASKS: number = 2 ** ROUNDS;

/** Near the golden section of `ROUNDS`, so that rounds in a row take turns that lie far apart. */
const STRIDE = 7;

/** Deals things that lie in a line, so that any rounds in a row are spread evenly along it. */
export const roundOf = (turn: number): number => (turn * STRIDE) % ROUNDS;

/**
 * Takes an amount for each mask. Gives, at index n, the mean amount that n rounds in a row hold.
 * In a ring, the last round is next to the first, and so all rounds weigh the same in the mean.
 */
export function amountByRounds(byMask: Float64Array, isRing: boolean): number[] {
  // A gap of g rounds without the word hides it from g - n + 1 of the runs of n rounds.
  const byGap = new Float64Array(ROUNDS);
  let total = 0;
  for (let mask = 1; mask < MASKS; mask++) {
    if (byMask[mask] === 0) continue;
    total += byMask[mask];
    const top = 31 - Math.clz32(mask);
    if (!isRing) byGap[ROUNDS - 1 - top] += byMask[mask];
    for (let round = 0, previous = isRing ? top - ROUNDS : -1; round <= top; round++) {
      if (((mask >> round) & 1) === 0) continue;
      byGap[round - previous - 1] += byMask[mask];
      previous = round;
    }
  }
  return Array.from({ length: ROUNDS + 1 }, (_, n) => {
    const hidden = byGap.reduce((sum, amount, gap) => sum + amount * Math.max(0, gap - n + 1), 0);
    return n === 0 ? 0 : total - hidden / (isRing ? ROUNDS : ROUNDS - n + 1);
  });
}
