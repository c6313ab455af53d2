import { invalidOption, option } from "@pairmill/core/internal";
import { CHOOSE_OPTIONS, timeOption } from "../../corpus/steps/options.ts";
import { timeBound } from "../../corpus/steps/time.ts";
import { findLeastRank } from "../../engine/documents/latest.ts";
import type { Context } from "../context.ts";
import { corpusOf, inTurn, onlyOne, withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import { once } from "../once.ts";
import type { Branch, DocumentFlow, Operator, Prepared } from "../operator.ts";

/** Keeps a fraction of the documents, or the latest of them. */
export interface SampleNode extends NodeBase {
  op: "sample";
  /** Each document's chance to be kept. */
  fraction?: number;
  /** Keeps this many documents of all its inputs: those with the latest times. Ties are broken at random. */
  latest?: number;
  /** For `latest`: the field that holds a record's time. */
  timeField?: string;
  /** For `latest`: only earlier documents count. */
  before?: string | number | Date;
  /** Default: 0. */
  seed?: number;
}

export const operator: Operator<SampleNode, "documents"> = {
  summary: "Keeps a fraction of the documents, or the latest of them.",
  takes: "documents",
  params: {
    fraction: CHOOSE_OPTIONS.sample,
    latest: option.integer("keeps this many documents: those with the latest times", 1),
    timeField: CHOOSE_OPTIONS.timeField,
    before: timeOption("for latest: only earlier documents count"),
    seed: CHOOSE_OPTIONS.seed,
  },
  prepare(node, inputs, context) {
    onlyOne(node, ["fraction", "latest"]);
    const { fraction, seed = context.settings.seed ?? 0 } = node;
    if (fraction === undefined) return latest(node, seed, inputs, context);
    if ((node.timeField ?? node.before) !== undefined) {
      throw invalidOption(
        "timeField and before belong to latest",
        "for a range of time, use a filter node",
      );
    }
    return withStages(node.id, inputs, (branch) =>
      fraction < 1 ? [{ op: "sample", fraction, seed: freshSeed(seed, branch) }] : [],
    );
  },
};

/** A second sample with the first one's seed would pick the same documents, and so drop none. */
function freshSeed(seed: number, { stages }: Branch): number {
  const used = stages.flatMap((stage) => (stage.op === "sample" ? [stage.seed] : []));
  let fresh = seed;
  // Negative, so that it is no seed that a later node could be given.
  while (used.includes(fresh)) fresh = -Math.abs(fresh) - 1;
  return fresh;
}

function latest(
  node: SampleNode,
  seed: number,
  inputs: DocumentFlow[],
  context: Context,
): Prepared {
  const { id, timeField: field } = node;
  if (!field)
    throw invalidOption("latest needs timeField", "name the field that holds each record's time");
  const until = timeBound("before", node.before);
  const branches = inputs.flatMap((input) => input.branches);
  // Each branch breaks ties with its own seed, as two of them may have files of one name.
  const requested = branches.map((_, index) => ({ field, until, seed: seed + index }));
  const run = context.runOf(id);
  const firstPass = once(async () => {
    const parts = await inTurn([...branches.entries()], async ([index, branch]) => {
      context.willRead((await branch.source.open()).plan, id);
      return { ...requested[index], ...(await corpusOf(branch)) };
    });
    return findLeastRank(parts, Number(node.latest), run);
  });
  return withStages(id, inputs, (_, index) => [
    {
      op: "pending",
      id: `${id} ${index}`,
      find: async () => ({ op: "latest", ...requested[index], least: await firstPass() }),
    },
  ]);
}
