import type { ReadSettings } from "../documents/options.ts";
import { type Apply, type Documents, fieldOf, keepIf } from "./documents.ts";
import { isMissing } from "./number.ts";
import { draws } from "./sample.ts";
import type { StepOf } from "./step.ts";
import { timeOf } from "./time.ts";
import { unreadable } from "./unreadable.ts";

export function timeRange({ field, since, until }: StepOf<"time">, reading: ReadSettings): Apply {
  const timeAt = times(field, until, reading);
  return keepIf((documents, index) => timeAt(documents, index) >= (since ?? -Infinity));
}

export function latest(step: StepOf<"latest">, reading: ReadSettings): Apply {
  const [timeAt, drawOf] = [times(step.field, step.until, reading), draws(step.seed)];
  const [leastTime, leastDraw] = step.least;
  return keepIf((documents, index) => {
    const time = timeAt(documents, index);
    return time > leastTime || (time === leastTime && drawOf(documents, index) >= leastDraw);
  });
}

/** Gives each document's time: NaN if it has none, or none before `until`. */
export function times(
  field: string,
  until: number | null,
  { onError }: ReadSettings,
): (documents: Documents, index: number) => number {
  return ({ file, records }, index) => {
    const value = fieldOf(records?.[index], field);
    const time = timeOf(value);
    if (!Number.isNaN(time) || isMissing(value) || onError !== "fail") {
      return time < (until ?? Infinity) ? time : Number.NaN;
    }
    throw unreadable(file, field, value, "time");
  };
}
