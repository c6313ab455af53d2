// What operators do with their inputs.

import type { WordOptions } from "@pairmill/core";
import { invalidOption, WORD_OPTIONS } from "@pairmill/core/internal";
import type { Corpus } from "../corpus/open-corpus.ts";
import type { Step } from "../corpus/steps/step.ts";
import { adoptSettings } from "../engine/counts/agreement.ts";
import { sumCounted } from "../engine/counts/counted.ts";
import { keyOf } from "../engine/run/job.ts";
import type { Context } from "./context.ts";
import type { Branch, CountsFlow, DocumentFlow, Prepared, Stage } from "./operator.ts";

/** The one parameter that a node gives of several that exclude each other. */
export function onlyOne<Node, Name extends keyof Node & string>(node: Node, names: Name[]): Name {
  const given = names.filter((name) => node[name] !== undefined);
  if (given.length === 1) return given[0];
  const problem =
    given.length > 1 ? `${given.join(" and ")} exclude each other` : "it does nothing";
  throw invalidOption(problem, `give one of ${names.join(", ")}`);
}

/** The union of the inputs, with more done to each document. */
export function withStages(
  id: string,
  inputs: readonly DocumentFlow[],
  more: (branch: Branch, index: number) => Stage[],
): Prepared {
  const branches = inputs
    .flatMap((input) => input.branches)
    .map((branch, index) => ({
      source: branch.source,
      stages: [...branch.stages, ...more(branch, index)],
      nodes: [...branch.nodes, id],
    }));
  return { gives: { kind: "documents", id, branches } };
}

export async function stepsFor({ stages }: Branch): Promise<Step[] | null> {
  const steps: Step[] = [];
  for (const stage of stages) steps.push(stage.op === "pending" ? await stage.find() : stage);
  return steps.length > 0 ? steps : null;
}

export async function corpusOf(branch: Branch): Promise<Corpus> {
  const job = { reading: branch.source.reading, steps: await stepsFor(branch) };
  return { job, plan: (await branch.source.open()).plan };
}

export function countsOf({ id, branches }: DocumentFlow, context: Context): CountsFlow {
  const each = branches.map((branch): CountsFlow => {
    const request: CountsFlow["request"] = (words) => context.countJobs.request(branch, words);
    return { kind: "counts", id, branches: [branch], words: {}, request };
  });
  return sumOf(id, each);
}

export function sumOf(id: string, inputs: readonly CountsFlow[]): CountsFlow {
  return {
    kind: "counts",
    id,
    branches: inputs.flatMap((input) => input.branches),
    words: inputs.reduce((words, input) => withWords(words, input.words), {}),
    changedBy: inputs.find((input) => input.changedBy)?.changedBy,
    async request(words, training) {
      if (inputs.length === 1) return inputs[0].request(words, training);
      const parts = await inTurn(inputs, (input) => input.request(words));
      return async () => sumCounted(await inTurn(parts, (part) => part()));
    },
  };
}

/** One after another, so that every machine of a cluster asks for the same things in one order. */
export async function inTurn<Item, Result>(
  items: readonly Item[],
  work: (item: Item) => Promise<Result>,
): Promise<Result[]> {
  const results: Result[] = [];
  for (const item of items) results.push(await work(item));
  return results;
}

/** Adds a node's word options to those set upstream, which it may not contradict. */
export function withWords(fixed: WordOptions, node: WordOptions): WordOptions {
  const names = (Object.keys(WORD_OPTIONS) as (keyof WordOptions)[]).filter(
    (name) => node[name] !== undefined,
  );
  const clash = names.find((name) => name in fixed && keyOf(fixed[name]) !== keyOf(node[name]));
  if (clash) {
    const values = [fixed, node].map((options) => JSON.stringify(options[clash])).join(" and ");
    throw invalidOption(
      `its counts would have two values of ${clash}: ${values}`,
      "set it once, under settings",
    );
  }
  return { ...fixed, ...Object.fromEntries(names.map((name) => [name, node[name]])) };
}

/** A node's options, with the recipe's settings as defaults. Where two conflict, the node's wins. */
export function withDefaults<Own extends object>(
  { settings }: Context,
  own: Own,
): Context["settings"] & Own {
  return {
    ...settings,
    ...(("pattern" in own || "regex" in own) && { pattern: undefined, regex: undefined }),
    ...("regex" in own && { digits: undefined }),
    ...(("table" in own || "query" in own) && { table: undefined, query: undefined }),
    ...own,
  };
}

/** The options, with the word settings of any counts files among the sources as defaults. */
export async function withGivenWords<Options extends WordOptions>(
  { branches }: CountsFlow,
  options: Options,
): Promise<Options> {
  const sources = await inTurn(branches, ({ source }) => source.open());
  return adoptSettings([...new Set(sources.flatMap(({ given }) => given.binary))], options);
}
