import {
  checkOptions,
  invalidOption,
  type Option,
  type OptionTable,
  option,
} from "@pairmill/core/internal";
import { parseCondition } from "./parse-condition.ts";
import type { DocumentJob } from "./read-job.ts";
import type { Side, Step } from "./step.ts";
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
  /**
   * The fraction of documents to set aside, by a hash of `seed` and their text. Training and
   * counting leave them out, and evaluation reads only them. Default: 0.
   */
  holdout?: number;
  /** Decides what `sample` keeps and what `holdout` sets aside. Default: 0. */
  seed?: number;
}

export const timeOption = (help: string): Option<string | number | Date> => ({
  help,
  label: "TIME",
  kind: "text",
  expected: "an ISO date or an epoch number",
  schema: { type: ["string", "number"] },
  check: (time, name) => timeBound(name, time) ?? undefined,
});

export const CHOOSE_OPTIONS = {
  where: option.oneOrMore(
    "keep the documents for which this holds, such as 'score>=0.9', 'lang in en,fr' or 'url~/wiki/'",
    "CONDITION",
  ),
  timeField: option.text("the field that holds a record's time, for `since` and `until`", "PATH"),
  since: timeOption("keep documents from this time on: an ISO date or an epoch number"),
  until: timeOption("keep documents from before this time"),
  sample: {
    ...option.positive(
      "keep this fraction of the documents, the same ones on any threads or machines",
      "FRACTION",
      1,
    ),
    expected: "a fraction above 0 and up to 1, such as 0.1",
  },
  holdout: {
    ...option.positive(
      "set this fraction of the documents aside: training leaves them out, and evaluation reads only them",
      "FRACTION",
    ),
    expected: "a fraction from 0 to below 1, such as 0.01",
    schema: { type: "number", minimum: 0, exclusiveMaximum: 1 },
    check: (value: number) =>
      typeof value === "number" && value >= 0 && value < 1 ? value : undefined,
  },
  seed: { ...option.integer("decides which documents `sample` and `holdout` pick", 0), default: 0 },
} satisfies OptionTable<ChooseOptions>;

/** The options as checked steps; null if they keep everything. */
export function stepsOf(options: ChooseOptions, side: Side = "train"): Step[] | null {
  const { where, sample, holdout, seed } = checkOptions(CHOOSE_OPTIONS, options);
  const steps: Step[] = [];
  const conditions = [where ?? []].flat().map(parseCondition);
  if (conditions.length > 0) steps.push({ op: "where", conditions });
  steps.push(...timeSteps(options));
  if (sample && sample < 1) steps.push({ op: "sample", fraction: sample, seed });
  if (holdout) steps.push({ op: "holdout", fraction: holdout, seed, side });
  return steps.length > 0 ? steps : null;
}

/** The job that reads what this one's holdout sets aside. */
export function heldSide({ reading, steps }: DocumentJob): DocumentJob {
  const held = (step: Step): Step => (step.op === "holdout" ? { ...step, side: "held" } : step);
  return { reading, steps: steps?.map(held) ?? null };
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
