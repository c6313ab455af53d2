// The sample is split into folds, each a small sample of the whole corpus. A word's mask has one bit
// for each fold that it occurs in, and the masks show how fast more text brings new words.

export const FOLDS = 16;
export const MASKS: number = 2 ** FOLDS;

/** Near `FOLDS` divided by the golden ratio, so that consecutive folds get distant items. */
const STRIDE = 7;

/** Assigns the items of a sequence to folds, so that any consecutive folds cover it evenly. */
export const foldOf = (turn: number): number => (turn * STRIDE) % FOLDS;

/**
 * From an amount for each mask, gives at index n the mean amount that n consecutive folds hold.
 * With `isCyclic`, the first fold follows the last, so all folds weigh the same in the mean.
 */
export function amountByFolds(byMask: Float64Array, isCyclic: boolean): number[] {
  // A gap of g folds without the word hides it from g - n + 1 of the runs of n folds.
  const byGap = new Float64Array(FOLDS);
  let total = 0;
  for (let mask = 1; mask < MASKS; mask++) {
    if (byMask[mask] === 0) continue;
    total += byMask[mask];
    const top = 31 - Math.clz32(mask);
    if (!isCyclic) byGap[FOLDS - 1 - top] += byMask[mask];
    for (let fold = 0, previous = isCyclic ? top - FOLDS : -1; fold <= top; fold++) {
      if (((mask >> fold) & 1) === 0) continue;
      byGap[fold - previous - 1] += byMask[mask];
      previous = fold;
    }
  }
  return Array.from({ length: FOLDS + 1 }, (_, n) => {
    const hidden = byGap.reduce((sum, amount, gap) => sum + amount * Math.max(0, gap - n + 1), 0);
    return n === 0 ? 0 : total - hidden / (isCyclic ? FOLDS : FOLDS - n + 1);
  });
}
