import { option } from "@pairmill/core/internal";
import { withStages } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import type { Operator } from "../operator.ts";
import { USER_CODE, type UserCode, userModuleOf } from "../user-code.ts";

/**
 * Gives each {@link CorpusDocument} to your own function, or to the `process` method of your
 * class, and takes a {@link DocumentResult}. It runs on the counting threads, in no fixed order.
 */
export interface ModuleNode extends NodeBase, UserCode {
  op: "module";
  /** Gives it lists of up to this many documents, and takes a list with one result for each. */
  batchSize?: number;
  /** The fields that it needs; fewer are quicker to read. Default: all. */
  fields?: string | readonly string[];
}

export const operator: Operator<ModuleNode, "documents"> = {
  summary: "Filters, changes or splits documents with your own function or class.",
  takes: "documents",
  params: {
    ...USER_CODE,
    batchSize: option.integer("gives it lists of up to this many documents", 1),
    fields: option.oneOrMore("the fields that it needs (default: all)"),
  },
  required: ["module"],
  async prepare(node, inputs) {
    const user = await userModuleOf(node);
    const batchSize = node.batchSize ?? null;
    const fields = node.fields === undefined ? "all" : [node.fields].flat();
    return withStages(node.id, inputs, () => [{ op: "module", ...user, batchSize, fields }]);
  },
};
