import { type ReadOptions, readSettings } from "../../corpus/documents/options.ts";
import { type ChooseOptions, stepsOf } from "../../corpus/steps/options.ts";
import { planInputs } from "../../engine/count/plan-inputs.ts";
import { withDefaults } from "../flows.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";
import { CHOOSING, READING, texts } from "../params.ts";

/** Reads documents, or counts files. */
export interface SourceNode extends ReadOptions, ChooseOptions {
  /** Unique in its recipe. */
  id: string;
  op: "source";
  /** Files, folders, globs, URLs, or `-` for stdin. */
  paths: string | readonly string[];
}

export const operator: Operator<SourceNode> = {
  summary: "Reads documents, or counts files.",
  takes: null,
  params: {
    paths: { ...texts("Files, folders, globs or URLs."), format: "path", minItems: 1 },
    ...READING,
    ...CHOOSING,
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
