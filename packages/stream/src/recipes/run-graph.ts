// Runs a recipe in four stages: prepare every node, open every result, count all that they
// request, and then make the results.

import { PairmillError } from "@pairmill/core";
import { invalidOption, messageOf } from "@pairmill/core/internal";
import { type ClusterRun, withPasses } from "../engine/count/cluster.ts";
import { isRetryable } from "../engine/count/retry.ts";
import { Context } from "./context.ts";
import { countsOf } from "./flows.ts";
import type { NodeResult, RecipeSettings } from "./node.ts";
import type { Flow, Kind, Lazy, Prepared } from "./operator.ts";
import { loadOperator, type RecipeNode } from "./operators.ts";
import type { RecipeResult } from "./recipe.ts";

/** A recipe that is known to be well formed. */
export interface Graph {
  settings: RecipeSettings;
  /** Each after its inputs. */
  nodes: readonly RecipeNode[];
  /** Adds a node's place to an error in its parameters. */
  locate?(node: RecipeNode, error: PairmillError): PairmillError;
}

export const inputsOf = (node: RecipeNode): string[] =>
  "inputs" in node ? [node.inputs].flat() : [];

export async function runGraph(graph: Graph, run: ClusterRun): Promise<RecipeResult> {
  for (let attempt = 1; ; attempt++) {
    const context = new Context(graph.settings, run);
    const outcome = await execute(graph, context);
    const failures = Object.values(outcome.failures);
    if (context.hasPipes || !failures.some((error) => isRetryable(error, attempt, run)))
      return outcome;
  }
}

async function execute(graph: Graph, context: Context): Promise<RecipeResult> {
  const { run } = context;
  const results = new Map<string, NodeResult>();
  const failures = new Map<string, Error>();
  const opened = new Map<string, Lazy<NodeResult>>();
  const fail = (id: string, error: unknown): void => {
    failures.set(id, error instanceof Error ? error : new Error(messageOf(error)));
  };
  const prepared = await prepare(graph, context);
  for (const [id, { open }] of prepared) {
    await open?.().then(
      (finish) => opened.set(id, finish),
      (error) => fail(id, error),
    );
    run.signal?.throwIfAborted();
  }
  // Said now, since the rest may take hours.
  for (const [id, { message }] of opened.size > 0 ? failures : []) {
    run.reporter.say("warning", `going on without "${id}": ${message}`);
  }

  const finish = (id: string): Promise<unknown> | undefined =>
    opened
      .get(id)?.()
      .then(
        (result) => results.set(id, result),
        (error) => fail(id, error),
      );
  const leads = run.cluster?.leads !== false;
  const learners = graph.nodes.filter(({ op }) => op === "train");
  const plans = context.countJobs.all.map(({ planned }) => planned.plan);
  await withPasses(context.trainingJobs.settings, plans, run, async () => {
    if (opened.size > 0) await context.countJobs.countAll();
    // Learners share the budget among themselves, and each saves its tokenizer as it ends.
    if (leads) await Promise.all(learners.map(({ id }) => finish(id)));
  });
  if (leads) {
    for (const node of graph.nodes) {
      if (!learners.includes(node) && !run.signal?.aborted) await finish(node.id);
    }
  } else {
    for (const { branch, counted } of context.countJobs.all) {
      await counted().catch((error) => {
        for (const id of downstreamOf(branch.nodes.slice(-1), graph))
          if (opened.has(id)) fail(id, error);
      });
    }
  }
  if (failures.size > 0 || results.size < opened.size) run.signal?.throwIfAborted();
  const order = graph.nodes.map(({ id }) => id);
  const inOrder = <Value>(values: Map<string, Value>): Record<string, Value> =>
    Object.fromEntries([...values].sort(([a], [b]) => order.indexOf(a) - order.indexOf(b)));
  return {
    results: inOrder(results),
    failures: inOrder(failures),
    summary: run.reporter.summary(),
  };
}

function downstreamOf(ids: string[], { nodes }: Graph): Set<string> {
  const reached = new Set(ids);
  for (const node of nodes) if (inputsOf(node).some((id) => reached.has(id))) reached.add(node.id);
  return reached;
}

export async function prepare(graph: Graph, context: Context): Promise<Map<string, Prepared>> {
  const prepared = new Map<string, Prepared>();
  const taken = new Set(graph.nodes.flatMap(inputsOf));
  const located = (node: RecipeNode, error: unknown): unknown =>
    (error instanceof PairmillError && graph.locate?.(node, error)) || error;
  for (const node of graph.nodes) {
    try {
      const operator = await loadOperator(node.op);
      const inputs = inputsOf(node).map((id) =>
        asKind(id, prepared.get(id)?.gives, operator.takes, context),
      );
      prepared.set(node.id, await operator.prepare(node, inputs, context));
    } catch (error) {
      throw located(node, error);
    }
  }
  const idle = graph.nodes.find(({ id }) => !taken.has(id) && !prepared.get(id)?.open);
  if (!idle) return prepared;
  const hint = "name it in the inputs of a train, count or write node, or remove it";
  throw located(idle, invalidOption("it leads to no result", hint));
}

function asKind(id: string, flow: Flow | undefined, wanted: Kind | null, context: Context): Flow {
  if (flow?.kind === wanted) return flow;
  if (flow?.kind === "documents" && wanted === "counts") return countsOf(flow, context);
  const show = (kind: Kind | null | undefined): string =>
    kind === "tokenizer" ? "a tokenizer" : (kind ?? "nothing");
  throw invalidOption(
    `it takes ${show(wanted)}, and its input "${id}" gives ${show(flow?.kind)}`,
    "documents become counts, and counts a tokenizer; put the nodes in that order",
  );
}
