import type { Counted } from "../../engine/counts/counted.ts";
import { mapCounted } from "../../engine/counts/map-counted.ts";
import { sumOf } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import { oncePerKey } from "../once.ts";
import type { CountsFlow, Operator } from "../operator.ts";
import { USER_CODE, type UserCode, userModuleOf } from "../user-code.ts";

/**
 * Gives the counts to your own function, or to the `process` method of your class, as an async
 * iterable of `[word, count]` in byte order. It returns or yields the new ones, in any order.
 */
export interface MapCountsNode extends NodeBase, UserCode {
  op: "map-counts";
}

export const operator: Operator<MapCountsNode, "counts"> = {
  summary: "Changes the word counts with your own function or class.",
  takes: "counts",
  params: USER_CODE,
  required: ["module"],
  async prepare(node, inputs, context) {
    const user = await userModuleOf(node);
    const sum = sumOf(node.id, inputs);
    const mapped = oncePerKey<Counted>();
    const request: CountsFlow["request"] = async (words) => {
      const counts = await sum.request(words);
      return mapped(words, async () => mapCounted(await counts(), user, context.runOf(node.id)));
    };
    return { gives: { ...sum, changedBy: node.id, request } };
  },
};
