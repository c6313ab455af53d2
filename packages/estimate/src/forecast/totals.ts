import { isReadInBlocks } from "../sample/pick.ts";
import type { Reading } from "../sample/read-parts.ts";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import { atEachBound, type Interval, LEAN } from "./interval.ts";

const STANDARD_ERRORS = 3;
/** How far the rest of the files may differ from their starts: all alike, and each in its own way. */
const UNSEEN_MARGIN = { shared: 0.05, own: 0.25 };

/** Whether it is the start of a file that stands for the rest, which was not sampled at all. */
function isStartOnly({ part: { file, range, round }, isWhole }: Reading): boolean {
  return (
    !isWhole && range[0] === 0 && (file.length === null || (isReadInBlocks(file) && round === null))
  );
}

/** The share of the corpus that is known only from the starts of files. */
export function unseenShare({ readings }: Sample): number {
  const unseen = readings.filter(isStartOnly);
  const bytes = sumOf(unseen, ({ part, storedBytes }) => Math.max(0, part.standsFor - storedBytes));
  const allBytes = sumOf(readings, ({ part }) => part.standsFor);
  return bytes / Math.max(1, allBytes);
}

/** The corpus's total of something that adds up, from its rate for each stored byte. */
export function totalOf(sample: Sample, amountOf: (reading: Reading) => number): Interval {
  const { readings, storedBytes, probedBytes } = sample;
  const seen = sumOf(readings, amountOf);
  if (sample.isExact) return atEachBound(() => seen);
  const rateOf = (reading: Reading): number => amountOf(reading) / Math.max(1, reading.storedBytes);
  const weight = sumOf(readings, ({ part }) => part.standsFor);
  const rate = sumOf(readings, (reading) => reading.part.standsFor * rateOf(reading)) / weight;
  // A part that was sure to be read differs from the others by no chance of the draw.
  const doubtOf = (reading: Reading): number =>
    reading.part.round === null && (reading.isWhole || isStartOnly(reading))
      ? UNSEEN_MARGIN.own *
        rateOf(reading) *
        Math.max(0, reading.part.standsFor - reading.storedBytes)
      : STANDARD_ERRORS * reading.part.standsFor * (rateOf(reading) - rate);
  const squares = sumOf(readings, (reading) => doubtOf(reading) ** 2);
  const doubt = Math.sqrt(squares * Math.max(0, 1 - probedBytes / storedBytes)) / weight;
  const spread = doubt / (rate || 1) + UNSEEN_MARGIN.shared * unseenShare(sample);
  return atEachBound((bound) => Math.max(seen, storedBytes * rate * (1 + spread) ** LEAN[bound]));
}
