import { formatPercent, invalidOption, option } from "@pairmill/core/internal";
import { bytesBehind, type Counted } from "../../engine/counts/counted.ts";
import { mixCounted, scaledWeights } from "../../engine/counts/mix.ts";
import { keyOf } from "../../engine/run/job.ts";
import { inTurn, onlyOne, sumOf } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import { oncePerKey } from "../once.ts";
import type { CountsFlow, Lazy, Operator, Param } from "../operator.ts";

/** A weighted sum of its inputs' counts. The weights are given in one of three ways. */
export interface MixNode extends NodeBase {
  op: "mix";
  /** By input id: how many times its text counts. Default: once. */
  weights?: Record<string, number>;
  /** By input id, for every input: its share of the mix's bytes. They need not add up to 1. */
  shares?: Record<string, number>;
  /** An input's share follows its bytes to the power of 1 / this: 1 changes nothing, more evens out. */
  temperature?: number;
}

const byInput = (help: string): Param => ({
  help,
  expected: "a mapping from input ids to numbers of at least 0",
  schema: {
    type: "object",
    additionalProperties: { type: "number", minimum: 0, maximum: 2 ** 40 },
  },
});

export const operator: Operator<MixNode, "counts"> = {
  summary: "Adds its inputs' counts up by weight, by share of bytes, or by temperature.",
  takes: "counts",
  params: {
    weights: byInput("how many times each input's text counts (default: once)"),
    shares: byInput("each input's share of the mix's bytes"),
    temperature: option.positive(
      "shares follow bytes to the power of 1 / this: 1 changes nothing, more evens out",
      "T",
    ),
  },
  prepare(node, inputs, context) {
    const way = onlyOne(node, ["weights", "shares", "temperature"]);
    const given = numbersOf(
      node,
      inputs.map((input) => input.id),
    );
    // What has no weight is not even read.
    const used = inputs.filter((input) => given.get(input.id) !== 0);
    const run = context.runOf(node.id);

    async function mix(counts: Lazy<Counted>[]): Promise<Counted> {
      const parts = await inTurn(counts, (part) => part());
      const bytes = parts.map(bytesBehind);
      const weights = scaledWeights(
        used.map(({ id }, index) => {
          if (way === "weights") return Number(given.get(id));
          if (bytes[index] === 0) {
            throw invalidOption(
              `"${node.id}" cannot mix by ${way}: the counts of "${id}" do not say how much text they are of`,
              "mix a .counts.tsv file by weights",
            );
          }
          const share = bytes[index] / bytes.reduce((sum, more) => sum + more);
          return Number(given.get(id)) * share ** (1 / (node.temperature ?? Infinity) - 1);
        }),
        way === "weights",
      );
      const total = bytes.reduce((sum, more, index) => sum + more * weights[index], 0);
      const shown = used.map(({ id }, index) => {
        const share = bytes.includes(0)
          ? ""
          : ` (${formatPercent((bytes[index] * weights[index]) / total)})`;
        return `${id} × ${Number(weights[index].toFixed(3))}${share}`;
      });
      run.reporter.say("note", `Mixing ${shown.join(", ")}`);
      return mixCounted(parts, weights, keyOf([way, [...given.values()], node.temperature]), run);
    }

    const sum = sumOf(node.id, used);
    const mixed = oncePerKey<Counted>();
    const request: CountsFlow["request"] = async (words) => {
      const counts = await inTurn(used, (input) => input.request(words));
      return mixed(words, () => mix(counts));
    };
    return { gives: { ...sum, request } };
  },
};

/** Each input's weight or share; 1 where there is none. */
function numbersOf({ weights, shares }: MixNode, ids: string[]): Map<string, number> {
  const name = weights ? "weights" : "shares";
  const given = new Map(Object.entries(weights ?? shares ?? {}));
  const stranger = [...given.keys()].find((id) => !ids.includes(id));
  if (stranger !== undefined) {
    throw invalidOption(
      `${name} names ${JSON.stringify(stranger)}, which is not one of its inputs`,
      `its inputs are ${ids.join(", ")}`,
    );
  }
  const unnamed = shares && ids.find((id) => !given.has(id));
  if (unnamed)
    throw invalidOption(
      `shares leaves out "${unnamed}"`,
      "give every input a share; 0 leaves it out",
    );
  if (ids.every((id) => given.get(id) === 0))
    throw invalidOption(`${name} are all 0`, "give at least one input more");
  return new Map(ids.map((id) => [id, given.get(id) ?? 1]));
}
