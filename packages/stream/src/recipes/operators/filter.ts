import { invalidOption } from "@pairmill/core/internal";
import { CHOOSE_OPTIONS, type ChooseOptions, stepsOf } from "../../corpus/steps/options.ts";
import { withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

/** Keeps the documents that meet conditions, or lie in a range of time. */
export interface FilterNode extends NodeBase, Omit<ChooseOptions, "sample" | "holdout" | "seed"> {
  op: "filter";
}

const { where, timeField, since, until } = CHOOSE_OPTIONS;

export const operator: Operator<FilterNode, "documents"> = {
  summary: "Keeps the documents that meet conditions, or lie in a range of time.",
  takes: "documents",
  params: { where, timeField, since, until },
  prepare(node, inputs) {
    const steps = stepsOf(node);
    if (!steps)
      throw invalidOption("it does nothing", "give where, or timeField with since or until");
    return withStages(node.id, inputs, () => steps);
  },
};
