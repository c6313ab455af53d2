import { PairmillError } from "@pairmill/core";
import { invalidOption, wholeNumber } from "@pairmill/core/internal";
import { parseCondition } from "./parse-condition.ts";
import type { Step } from "./step.ts";
import { timeBound } from "./time.ts";

/** Which documents are used. */
export interface ChooseOptions {
  /**
   * Conditions on a document's fields, all of which must hold: `score >= 0.9`, `lang in en, fr`,
   * `url ~ /\.edu\//`. They are parsed, and never run as code.
   */
  where?: string | readonly string[];
  /** The field that `since` and `until` look at. Documents without it are dropped. */
  timeField?: string;
  /** The earliest time that is kept: an ISO date or time (UTC unless it says), or an epoch number. */
  since?: string | number | Date;
  /** The earliest time that is dropped again. */
  until?: string | number | Date;
  /** The fraction of documents to keep. A larger fraction keeps all that a smaller one does. */
  sample?: number;
  /** Decides, with a file's relative path and a place in it, what `sample` keeps. Default: 0. */
  seed?: number;
}

/** The options as checked steps; null if they keep everything. */
export function stepsOf(options: ChooseOptions): Step[] | null {
  const { where = [], sample = 1 } = options;
  const steps: Step[] = [];
  const conditions = [where].flat().map(parseCondition);
  if (conditions.length > 0) steps.push({ op: "where", conditions });
  steps.push(...timeSteps(options));
  const seed = wholeNumber("seed", options.seed ?? 0, 0);
  if (typeof sample !== "number" || !(sample > 0 && sample <= 1)) {
    throw new PairmillError("INVALID_OPTION", `--sample cannot be ${sample}`, {
      hint: "give a fraction above 0 and up to 1, such as 0.1",
    });
  }
  if (sample < 1) steps.push({ op: "sample", fraction: sample, seed });
  return steps.length > 0 ? steps : null;
}

function timeSteps({ timeField: field, ...bounds }: ChooseOptions): Step[] {
  const since = timeBound("since", bounds.since);
  const until = timeBound("until", bounds.until);

  if (since === null && until === null) {
    if (field === undefined) return [];
    throw invalidOption("`timeField` needs a range", "add `since`, `until` or both", "timeField");
  }
  if (!field) {
    const bound = since === null ? "until" : "since";
    throw invalidOption(
      `\`${bound}\` needs \`timeField\``,
      "name the field that holds each record's time",
      bound,
    );
  }
  if (since !== null && until !== null && since >= until) {
    throw invalidOption(
      "`since` is not before `until`",
      "`since` is inclusive, and `until` exclusive",
      "since",
    );
  }
  return [{ op: "time", field, since, until }];
}
