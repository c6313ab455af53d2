// Distinct words grow about as a power of the text (Heaps' law), but the power drifts. So the curve
// of log(words) against log(text) is given a slope and a bend at the end of the sample, and both
// are carried on. The slope stays between 0, no new words, and 1, nothing but new words.
import type { Curve } from "../sample/census.ts";
import { ROUNDS } from "../sample/rounds.ts";
import { type Bound, type Interval, LEAN } from "./interval.ts";

/** The curve is fitted from this many rounds on, since its end is what has to be carried on. */
const FIRST_FITTED = ROUNDS / 4;
/** How far the slope may stray from its course, beside the error of its measurement. */
const SLOPE_MARGIN = 0.04;
/** Text that the sample could not reach may be of another kind, with words of its own. */
const UNSEEN_MARGIN = 0.05;
const LEAST_SLOPE = 0.001;
const STANDARD_ERRORS = 2;

const withinLimits = (slope: number): number =>
  Math.min(1 - LEAST_SLOPE, Math.max(LEAST_SLOPE, slope));

export class Growth {
  readonly #curve: Curve;
  readonly #slope: number = 0;
  /** The bend, as the rate of the logistic curve that has it. */
  readonly #paces: Interval = { low: 0, expected: 0, high: 0 };
  readonly #margins: Interval = { low: 0, expected: 0, high: 0 };

  constructor(curve: Curve, unseenShare: number) {
    this.#curve = curve;
    const { byRounds } = curve;
    const last = byRounds[ROUNDS];
    if (last === 0) return;
    // Least squares for y = slope x + bend x² / 2, which passes through the whole sample's point.
    let [xx, xq, qq, xy, qy] = [0, 0, 0, 0, 0];
    for (let rounds = FIRST_FITTED; rounds < ROUNDS; rounds++) {
      const x = Math.log(rounds / ROUNDS);
      const [q, y] = [(x * x) / 2, Math.log(byRounds[rounds] / last)];
      [xx, xq, qq, xy, qy] = [xx + x * x, xq + x * q, qq + q * q, xy + x * y, qy + q * y];
    }
    this.#slope = (xy * qq - qy * xq) / (xx * qq - xq * xq);
    const bend = (qy * xx - xy * xq) / (xx * qq - xq * xq);
    const middle = withinLimits(this.#slope + (bend * Math.log(FIRST_FITTED / ROUNDS)) / 2);
    const pace = Math.max(-1, Math.min(1, bend / (middle * (1 - middle))));
    // That the starts of files run out of new words says little of the rest of them.
    const expected = pace * (1 - unseenShare);
    const low = expected - Math.abs(pace);
    this.#paces = { low, expected, high: Math.max(0, expected + pace) };
    // The slope is about the share of the items that were seen once, and they are few in a small set.
    const error = Math.sqrt(Math.max(1, this.#slope * last)) / last;
    const margin = SLOPE_MARGIN + STANDARD_ERRORS * error;
    this.#margins = { low: margin, expected: 0, high: margin + UNSEEN_MARGIN * unseenShare };
  }

  /** The amount in `scale` times the sample's text, with what is given. */
  at(scale: number, bound: Bound = "expected"): number {
    return this.#curve.given + this.inText(scale, bound);
  }

  /** The same without what is given. */
  inText(scale: number, bound: Bound = "expected"): number {
    const { byRounds } = this.#curve;
    if (scale > 1) return byRounds[ROUNDS] * Math.exp(this.#carry(Math.log(scale), bound).rise);
    const rounds = scale * ROUNDS;
    const below = Math.max(1, Math.min(ROUNDS - 1, Math.floor(rounds)));
    const step = Math.log(byRounds[below + 1] / byRounds[below]) / Math.log((below + 1) / below);
    return byRounds[below + 1] * (rounds / (below + 1)) ** (step || 0);
  }

  /** The slope there, over the slope at the end of the sample. */
  slopeRatio(scale: number, bound: Bound): number {
    if (scale <= 1) return 1;
    return this.#carry(Math.log(scale), bound).slope / this.#carry(0, "expected").slope;
  }

  #carry(distance: number, bound: Bound): { rise: number; slope: number } {
    const leaning = this.#slope + LEAN[bound] * this.#margins[bound];
    const start = withinLimits(leaning);
    // The slope follows a logistic curve, whose integral is the rise.
    const pace = this.#paces[bound];
    if (Math.abs(pace) < 1e-9) return { rise: start * distance, slope: start };
    const grown = start * Math.exp(pace * distance);
    return { rise: Math.log(1 - start + grown) / pace, slope: grown / (1 - start + grown) };
  }
}
