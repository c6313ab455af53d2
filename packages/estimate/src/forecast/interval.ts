/** A forecast. Where a figure is known, all three are the same. */
export interface Interval {
  low: number;
  expected: number;
  /** The figure to book. The range is not a confidence interval. */
  high: number;
}

export type Bound = keyof Interval;

/** Works a figure out three times. */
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

/** The way in which each bound leans. */
export const LEAN: Interval = { low: -1, expected: 0, high: 1 };
