import { option } from "@pairmill/core/internal";
import { loadTokenizer } from "../../engine/tokenizer-files/load-tokenizer.ts";
import { once } from "../once.ts";
import type { Operator } from "../operator.ts";

/** Gives a tokenizer that the recipe does not train. */
export interface LoadNode {
  /** Unique in its recipe. */
  id: string;
  op: "load";
  /** Its folder or file, or `hf://OWNER/NAME`. */
  path: string;
}

export const operator: Operator<LoadNode> = {
  summary: "Loads a tokenizer.",
  takes: null,
  params: { path: option.path("its folder or file, or hf://OWNER/NAME") },
  required: ["path"],
  prepare({ id, path }, _inputs, context) {
    const request = once(async () => {
      const { reporter, resources } = context.runOf(id);
      const tokenizer = await loadTokenizer(path, {
        onProgress: reporter.relay,
        memory: resources.memory,
      });
      return async () => tokenizer;
    });
    return { gives: { kind: "tokenizer", id, request } };
  },
};
