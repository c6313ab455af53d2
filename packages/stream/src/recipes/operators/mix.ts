import { invalidOption, option } from "@pairmill/core/internal";
import { bytesBehind, type Counted } from "../../engine/counts/counted.ts";
import { describeMix, mixCounted, scaledWeights } from "../../engine/counts/mix.ts";
import { keyOf } from "../../engine/run/job.ts";
import { openBalance } from "../balance.ts";
import { inTurn, onlyOne, sumOf } from "../flows.ts";
import type { NodeBase } from "../node.ts";
import { once, oncePerKey } from "../once.ts";
import type { CountsFlow, Lazy, Operator, Param } from "../operator.ts";

/** A weighted sum of its inputs' counts. The weights are given in one of three ways, or found. */
export interface MixNode extends NodeBase {
  op: "mix";
  /** By input id: how many times its text counts. Default: once. */
  weights?: Record<string, number>;
  /** By input id, for every input: its share of the mix's bytes. They need not add up to 1. */
  shares?: Record<string, number>;
  /** An input's share follows its bytes to the power of 1 / this: 1 changes nothing, more evens out. */
  temperature?: number;
  /**
   * By input id: the path of its translation of one text. The mix then finds the weights under which
   * the costliest translation has the fewest tokens, starting from those that it is given. The
   * other inputs keep their shares. It must be the only input of each `train` node that takes it.
   */
  balance?: Record<string, string>;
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
  summary:
    "Adds its inputs' counts up by weight, by share of bytes or by temperature, or balances them.",
  takes: "counts",
  params: {
    weights: byInput("how many times each input's text counts (default: once)"),
    shares: byInput("each input's share of the mix's bytes"),
    temperature: option.positive(
      "shares follow bytes to the power of 1 / this: 1 changes nothing, more evens out",
      "T",
    ),
    balance: {
      help: "each language's translation of one text, whose token counts the weights should even out",
      kind: "path",
      expected: "a mapping from two or more input ids to paths",
      schema: {
        type: "object",
        additionalProperties: { type: "string", minLength: 1 },
        minProperties: 2,
      },
    },
  },
  prepare(node, inputs, context) {
    const ways = ["weights", "shares", "temperature"] as const;
    const startsPlain = node.balance && ways.every((name) => node[name] === undefined);
    const way = startsPlain ? "weights" : onlyOne(node, [...ways]);
    const given = numbersOf(
      node,
      inputs.map((input) => input.id),
    );
    // What has no weight is not even read.
    const used = inputs.filter((input) => given.get(input.id) !== 0);
    const run = context.runOf(node.id);

    function weightsOf(parts: Counted[]): number[] {
      const bytes = parts.map(bytesBehind);
      return scaledWeights(
        used.map(({ id }, index) => {
          if (bytes[index] === 0 && (way !== "weights" || node.balance)) {
            throw invalidOption(
              `"${node.id}" cannot mix by ${node.balance ? "balance" : way}: the counts of "${id}" do not say how much text they are of`,
              "mix a .counts.tsv file by weights",
            );
          }
          if (way === "weights") return Number(given.get(id));
          const share = bytes[index] / bytes.reduce((sum, more) => sum + more);
          return Number(given.get(id)) * share ** (1 / (node.temperature ?? Infinity) - 1);
        }),
        way === "weights",
      );
    }

    function mix(parts: Counted[]): Promise<Counted> {
      const weights = weightsOf(parts);
      const ids = used.map(({ id }) => id);
      run.reporter.say("note", describeMix(ids, parts, weights));
      return mixCounted(parts, weights, keyOf([way, [...given.values()], node.temperature]), run);
    }

    const sum = sumOf(node.id, used);
    const mixed = oncePerKey<Counted>();
    const request: CountsFlow["request"] = async (words, training) => {
      const balance = node.balance && (await openBalance(node, used, training, context));
      const counts = await inTurn(used, (input) => input.request(words));
      const parts: Lazy<Counted[]> = () => inTurn(counts, (part) => part());
      return balance
        ? once(() => parts().then((each) => balance(each, weightsOf(each))))
        : mixed(words, () => parts().then(mix));
    };
    return { gives: { ...sum, request } };
  },
};

/** Each input's weight or share; 1 where there is none. */
function numbersOf({ weights, shares, balance = {} }: MixNode, ids: string[]): Map<string, number> {
  const name = weights ? "weights" : "shares";
  const given = new Map(Object.entries(weights ?? shares ?? {}));
  const stranger = [...given.keys(), ...Object.keys(balance)].find((id) => !ids.includes(id));
  if (stranger !== undefined) {
    throw invalidOption(
      `${given.has(stranger) ? name : "balance"} names ${JSON.stringify(stranger)}, which is not one of its inputs`,
      `its inputs are ${ids.join(", ")}`,
    );
  }
  const unread = Object.keys(balance).find((id) => given.get(id) === 0);
  if (unread) {
    throw invalidOption(
      `balance names "${unread}", which ${name} leaves out with a 0`,
      "give it more, or take it out of balance",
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
