import { option } from "@pairmill/core/internal";
import { withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

/** Splits each document into several, which all have its fields. */
export interface FlatMapNode extends NodeBase {
  op: "flat-map";
  /** As in the reading option `documents`. */
  into: "lines" | "paragraphs";
}

export const operator: Operator<FlatMapNode, "documents"> = {
  summary: "Splits each document into its lines or paragraphs.",
  takes: "documents",
  params: { into: option.choice("what each document is split into", ["lines", "paragraphs"]) },
  required: ["into"],
  prepare: ({ id, into }, inputs) => withStages(id, inputs, () => [{ op: "split", into }]),
};
