import { option } from "@pairmill/core/internal";
import { READ_OPTIONS, type ReadOptions, readSettings } from "../../corpus/documents/options.ts";
import { CHOOSE_OPTIONS, type ChooseOptions, stepsOf } from "../../corpus/steps/options.ts";
import { planInputs } from "../../engine/count/plan-inputs.ts";
import { withDefaults } from "../flows.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";

/** Reads documents, or counts files. */
export interface SourceNode extends ReadOptions, ChooseOptions {
  /** Unique in its recipe. */
  id: string;
  op: "source";
  /** Files, folders, globs, URLs, or `-` for stdin. */
  paths: string | readonly string[];
}

const paths = { ...option.oneOrMore("files, folders, globs or URLs"), kind: "path" } as const;

export const operator: Operator<SourceNode> = {
  summary: "Reads documents, or counts files.",
  takes: null,
  params: {
    paths: { ...paths, schema: { ...paths.schema, minItems: 1 } },
    ...READ_OPTIONS,
    ...CHOOSE_OPTIONS,
  },
  required: ["paths"],
  prepare(node, _inputs, context) {
    const { id } = node;
    const options = withDefaults(context, node);
    const reading = readSettings(options);
    const stages = stepsOf(options) ?? [];
    const open = once(() => planInputs([node.paths].flat(), reading, context.runOf(id)));
    const branches = [{ source: { id, reading, open }, stages, nodes: [id] }];
    return { gives: { kind: "documents", id, branches } };
  },
};
