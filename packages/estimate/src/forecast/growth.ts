// Distinct words grow roughly as a power of the text's size (Heaps' law), but the exponent drifts.
// So a slope and a curvature are fitted to log(words) against log(text) at the end of the sample,
// and extrapolated. The slope stays between 0 (no new words) and 1 (only new words).

import { FOLDS } from "../sample/folds.ts";
import type { Curve } from "../sample/word-stats.ts";
import { type Bound, type Interval, SIGN } from "./interval.ts";

/** The curve is fitted from this many folds on, since its end is what is extrapolated. */
const FIRST_FITTED = FOLDS / 4;
/** How far the slope may drift from the fit, on top of its standard errors. */
const SLOPE_MARGIN = 0.04;
/** Text that the sample could not reach may be of another kind, with words of its own. */
const UNSEEN_MARGIN = 0.05;
const MIN_SLOPE = 0.001;
const STANDARD_ERRORS = 2;

const withinLimits = (slope: number): number => Math.min(1 - MIN_SLOPE, Math.max(MIN_SLOPE, slope));

export class Growth {
  readonly #curve: Curve;
  readonly #slope: number = 0;
  /** The curvature, as the growth rate of the slope's logistic curve. */
  readonly #rates: Interval = { low: 0, expected: 0, high: 0 };
  readonly #margins: Interval = { low: 0, expected: 0, high: 0 };

  constructor(curve: Curve, unseenFraction: number) {
    this.#curve = curve;
    const { byFolds } = curve;
    const last = byFolds[FOLDS];
    if (last === 0) return;
    // Least squares for y = slope x + curvature x² / 2, which passes through the whole sample's point.
    let [xx, xq, qq, xy, qy] = [0, 0, 0, 0, 0];
    for (let folds = FIRST_FITTED; folds < FOLDS; folds++) {
      const x = Math.log(folds / FOLDS);
      const [q, y] = [(x * x) / 2, Math.log(byFolds[folds] / last)];
      [xx, xq, qq, xy, qy] = [xx + x * x, xq + x * q, qq + q * q, xy + x * y, qy + q * y];
    }
    this.#slope = (xy * qq - qy * xq) / (xx * qq - xq * xq);
    const curvature = (qy * xx - xy * xq) / (xx * qq - xq * xq);
    const middle = withinLimits(this.#slope + (curvature * Math.log(FIRST_FITTED / FOLDS)) / 2);
    const rate = Math.max(-1, Math.min(1, curvature / (middle * (1 - middle))));
    // The start of a file may run out of new words while the rest of it does not.
    const expected = rate * (1 - unseenFraction);
    const low = expected - Math.abs(rate);
    this.#rates = { low, expected, high: Math.max(0, expected + rate) };
    // The slope is about the fraction of the items that were seen once, and they are few in a small set.
    const error = Math.sqrt(Math.max(1, this.#slope * last)) / last;
    const margin = SLOPE_MARGIN + STANDARD_ERRORS * error;
    this.#margins = { low: margin, expected: 0, high: margin + UNSEEN_MARGIN * unseenFraction };
  }

  /** The amount in `scale` times the sample's text, plus that of the counts files. */
  at(scale: number, bound: Bound = "expected"): number {
    return this.#curve.given + this.inText(scale, bound);
  }

  /** The same without the counts files. */
  inText(scale: number, bound: Bound = "expected"): number {
    const { byFolds } = this.#curve;
    if (scale > 1) return byFolds[FOLDS] * Math.exp(this.#extrapolate(Math.log(scale), bound).rise);
    const folds = scale * FOLDS;
    const below = Math.max(1, Math.min(FOLDS - 1, Math.floor(folds)));
    const step = Math.log(byFolds[below + 1] / byFolds[below]) / Math.log((below + 1) / below);
    return byFolds[below + 1] * (folds / (below + 1)) ** (step || 0);
  }

  /** The slope at `scale`, divided by the slope at the end of the sample. */
  slopeRatio(scale: number, bound: Bound): number {
    if (scale <= 1) return 1;
    return this.#extrapolate(Math.log(scale), bound).slope / this.#extrapolate(0, "expected").slope;
  }

  #extrapolate(distance: number, bound: Bound): { rise: number; slope: number } {
    const shifted = this.#slope + SIGN[bound] * this.#margins[bound];
    const start = withinLimits(shifted);
    // The slope follows a logistic curve, whose integral is the rise.
    const rate = this.#rates[bound];
    if (Math.abs(rate) < 1e-9) return { rise: start * distance, slope: start };
    const grown = start * Math.exp(rate * distance);
    return { rise: Math.log(1 - start + grown) / rate, slope: grown / (1 - start + grown) };
  }
}
