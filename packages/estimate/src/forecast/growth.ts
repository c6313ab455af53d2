// Distinct words grow about as a power of the text (Heaps' law), but the power drifts. So the curve
// of log(words) against log(text) is given a slope and a bend at the end of the sample, and both
// are carried on. The slope stays between 0, no new words, and 1, nothing but new words.
import type { Curve } from "../sample/census.ts";
import { ROUNDS } from "../sample/rounds.ts";
import { type Bound, LEAN } from "./interval.ts";

/** The curve is fitted from this many rounds on, since its end is what has to be carried on. */
const FIRST_FITTED = ROUNDS / 4;
/** What the bounds add to the slope: always, and for text that the sample could not reach. */
const SLOPE_MARGIN = { always: 0.03, unseen: 0.06 };
const STANDARD_ERRORS = 2;

export class Growth {
  readonly #curve: Curve;
  readonly #slope: number = 0;
  readonly #bend: number = 0;
  readonly #margin: number = 0;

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
    this.#bend = (qy * xx - xy * xq) / (xx * qq - xq * xq);
    // The slope is about the share of the items that were seen once, and they are few in a small set.
    const error = Math.sqrt(Math.max(1, this.#slope * last)) / last;
    this.#margin =
      SLOPE_MARGIN.always + SLOPE_MARGIN.unseen * unseenShare + STANDARD_ERRORS * error;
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

  /** The bend fades as the slope nears its limit. The bounds take none of it, and twice as much. */
  #carry(distance: number, bound: Bound): { rise: number; slope: number } {
    const start = Math.min(0.999, Math.max(0.001, this.#slope + LEAN[bound] * this.#margin));
    const bend = this.#bend + LEAN[bound] * Math.abs(this.#bend);
    if (Math.abs(bend) < 1e-9) return { rise: start * distance, slope: start };
    const limit = bend < 0 ? 0 : 1;
    const fading = bend / (limit - start);
    const left = Math.exp(-fading * distance);
    return {
      rise: limit * distance + ((start - limit) * (1 - left)) / fading,
      slope: limit + (start - limit) * left,
    };
  }
}
