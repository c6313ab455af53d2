import { invalidOption, option } from "@pairmill/core/internal";
import { checkedFlags } from "../../corpus/steps/parse-condition.ts";
import type { Step } from "../../corpus/steps/step.ts";
import { onlyOne, withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";

/** Changes each document's text, in one of three ways. A document that ends up empty is dropped. */
export interface MapNode extends NodeBase {
  op: "map";
  /** A JavaScript regular expression. Every match is replaced. */
  replace?: string;
  /** What takes a match's place; `$1` is its first group. Default: nothing. */
  with?: string;
  /** Any of `i`, `m` and `s`. */
  flags?: string;
  /** Keeps this many characters. */
  maxChars?: number;
  /** Keeps as many whole characters as fit in this many bytes. */
  maxBytes?: number;
}

export const operator: Operator<MapNode, "documents"> = {
  summary: "Replaces the matches of a regex in each document, or truncates it.",
  takes: "documents",
  params: {
    replace: option.text("a JavaScript regular expression; every match is replaced"),
    with: option.text("what takes a match's place; $1 is its first group (default: nothing)"),
    flags: {
      ...option.text("the regex's flags"),
      expected: "any of i, m and s",
      schema: { type: "string", pattern: "^[gimsu]*$" },
    },
    maxChars: option.integer("keeps this many characters", 1),
    maxBytes: option.integer("keeps as many whole characters as fit in this many bytes", 1),
  },
  prepare(node, inputs) {
    const step = stepOf(node);
    return withStages(node.id, inputs, () => [step]);
  },
};

function stepOf(node: MapNode): Step {
  const way = onlyOne(node, ["replace", "maxChars", "maxBytes"]);
  if (node.replace !== undefined) {
    const flags = checkedFlags("replace", node.replace, node.flags?.replace(/[gu]/g, ""));
    return { op: "replace", regex: node.replace, flags, with: node.with ?? "" };
  }
  if ((node.with ?? node.flags) !== undefined) {
    throw invalidOption(
      "with and flags belong to replace",
      "use one node to replace, and one to truncate",
    );
  }
  return {
    op: "truncate",
    unit: way === "maxChars" ? "chars" : "bytes",
    length: Number(node[way]),
  };
}
