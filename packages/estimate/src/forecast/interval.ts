/** A forecast. Where a figure is known, all three are the same. */
export interface Interval {
  low: number;
  expected: number;
  /** The figure to request from a scheduler. The range is not a confidence interval. */
  high: number;
}

export type Bound = keyof Interval;

/** Computes a figure at each bound, and keeps the three in order. */
export function atEachBound(figure: (bound: Bound) => number): Interval {
  const expected = figure("expected");
  return {
    low: Math.min(expected, figure("low")),
    expected,
    high: Math.max(expected, figure("high")),
  };
}

export function rounded(interval: Interval): Interval {
  return atEachBound((bound) => Math.round(interval[bound]));
}

/** The direction of each bound from the expected value. */
export const SIGN: Interval = { low: -1, expected: 0, high: 1 };
