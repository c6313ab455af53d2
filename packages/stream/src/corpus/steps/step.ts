import type { Condition } from "./parse-condition.ts";

/** One thing done to each document. Plain JSON: it is part of a job, and so of its key. */
export type Step =
  | { op: "where"; conditions: Condition[] }
  /** Milliseconds since 1970; `since` is inclusive and `until` exclusive. */
  | { op: "time"; field: string; since: number | null; until: number | null }
  | { op: "sample"; fraction: number; seed: number }
  | { op: "holdout"; fraction: number; seed: number; side: Side }
  /** Keeps what lies before `until` and ranks at or above `least`: by time, then by draw. */
  | { op: "latest"; field: string; until: number | null; seed: number; least: Rank }
  | { op: "replace"; regex: string; flags: string; with: string }
  | { op: "truncate"; unit: "bytes" | "chars"; length: number }
  | { op: "split"; into: "lines" | "paragraphs" }
  | ({ op: "module"; batchSize: number | null; fields: string[] | "all" } & UserModule);

export type StepOf<Op extends Step["op"]> = Extract<Step, { op: Op }>;

/** The documents that a holdout leaves for training, or those that it sets aside. */
export type Side = "train" | "held";

export type Rank = [timeMs: number, draw: number];

/** A function or class of the user's. */
export interface UserModule {
  url: string;
  export: string;
  /** As JSON text, since a key ignores null members and the user's code may not. */
  params: string;
  /** Of its source, and of what that imports by relative paths. */
  hash: string;
}

/** Names in a condition that stand for the document itself, not for a field of its record. */
const OWN_FIELDS: readonly string[] = ["$text", "$bytes", "$path"];

const namesIn = (step: Step): string[] =>
  step.op === "where"
    ? step.conditions.map((condition) => condition.field)
    : step.op === "time" || step.op === "latest"
      ? [step.field]
      : [];

/** The fields that the steps look up by name. */
export function fieldsNamed(steps: readonly Step[]): string[] {
  return [...new Set(steps.flatMap(namesIn))].filter((name) => !OWN_FIELDS.includes(name));
}

/** The fields that a reader must give the steps, and whoever else asked for some. */
export function fieldsRead(steps: readonly Step[], asked: string[] | "all"): string[] | "all" {
  const lists = [
    asked,
    fieldsNamed(steps),
    ...steps.map((s) => (s.op === "module" ? s.fields : [])),
  ];
  return lists.includes("all") ? "all" : [...new Set(lists.flat())];
}

export const isRandom = (step: Step): boolean => step.op === "sample" || step.op === "latest";

/** Whether the result follows the files' relative paths, and not only their content. */
export function usesPaths(steps: readonly Step[] | null): boolean {
  return (steps ?? []).some(
    (step) => isRandom(step) || step.op === "module" || namesIn(step).includes("$path"),
  );
}

/** The steps before the first that looks at the text. They only ever keep or drop. */
export function blindSteps(steps: readonly Step[]): Step[] {
  const first = steps.findIndex((step) =>
    step.op === "where"
      ? namesIn(step).some((name) => name === "$text" || name === "$bytes")
      : step.op !== "time" && !isRandom(step),
  );
  return steps.slice(0, first < 0 ? steps.length : first);
}

/** The URLs of the user's modules that a job would run. */
export function modulesOf({ steps }: { steps: readonly Step[] | null }): string[] {
  return [...new Set(steps?.flatMap((step) => (step.op === "module" ? [step.url] : [])))];
}
