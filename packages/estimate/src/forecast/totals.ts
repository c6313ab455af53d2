import { isReadInBlocks } from "../sample/pick.ts";
import type { Reading } from "../sample/read-parts.ts";
import type { Sample } from "../sample/sample.ts";
import { sumOf } from "../sum-of.ts";
import { atEachBound, type Interval, SIGN } from "./interval.ts";

const STANDARD_ERRORS = 3;
/** How far the rest of the files may differ from their starts: all in one direction, and each separately. */
const UNSEEN_MARGIN = { shared: 0.05, own: 0.25 };

/** Whether it is the start of a file that stands for the rest, which was not sampled at all. */
function isStartOnly({ part: { file, range, fold }, isWhole }: Reading): boolean {
  return (
    !isWhole && range[0] === 0 && (file.length === null || (isReadInBlocks(file) && fold === null))
  );
}

/** The fraction of the corpus that is known only from the starts of files. */
export function unseenFraction({ readings }: Sample): number {
  const unseen = readings.filter(isStartOnly);
  const bytes = sumOf(unseen, ({ part, storedBytes }) =>
    Math.max(0, part.weightBytes - storedBytes),
  );
  const allBytes = sumOf(readings, ({ part }) => part.weightBytes);
  return bytes / Math.max(1, allBytes);
}

/** Extrapolates an additive amount to the corpus, from its rate per stored byte. */
export function totalOf(sample: Sample, amountOf: (reading: Reading) => number): Interval {
  const { readings, storedBytes, probedBytes } = sample;
  const seen = sumOf(readings, amountOf);
  if (sample.isExact) return atEachBound(() => seen);
  const rateOf = (reading: Reading): number => amountOf(reading) / Math.max(1, reading.storedBytes);
  const weight = sumOf(readings, ({ part }) => part.weightBytes);
  const rate = sumOf(readings, (reading) => reading.part.weightBytes * rateOf(reading)) / weight;
  // A part that was certain to be picked adds no sampling error, only that of its unread rest.
  const errorOf = (reading: Reading): number =>
    reading.part.fold === null && (reading.isWhole || isStartOnly(reading))
      ? UNSEEN_MARGIN.own *
        rateOf(reading) *
        Math.max(0, reading.part.weightBytes - reading.storedBytes)
      : STANDARD_ERRORS * reading.part.weightBytes * (rateOf(reading) - rate);
  const squares = sumOf(readings, (reading) => errorOf(reading) ** 2);
  const error = Math.sqrt(squares * Math.max(0, 1 - probedBytes / storedBytes)) / weight;
  const spread = error / (rate || 1) + UNSEEN_MARGIN.shared * unseenFraction(sample);
  return atEachBound((bound) => Math.max(seen, storedBytes * rate * (1 + spread) ** SIGN[bound]));
}
