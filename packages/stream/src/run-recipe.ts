import { invalidOption } from "@pairmill/core/internal";
import { planBytes } from "./corpus/plan/plan.ts";
import type { RunOptions } from "./engine/run-options.ts";
import { withRun } from "./engine/with-run.ts";
import { Context } from "./recipes/context.ts";
import type { RecipeNode } from "./recipes/operators.ts";
import type { Recipe, RecipeResult } from "./recipes/recipe.ts";
import { inputsOf, prepare, runGraph } from "./recipes/run-graph.ts";

/** What a recipe would do. */
export interface RecipePlan {
  /** Each after its inputs. `output` is where a result goes. */
  nodes: { id: string; op: RecipeNode["op"]; inputs: string[]; output?: string }[];
  /** Each pass that counts text: the nodes that are fused in it, and its source's files. */
  counts: { nodes: string[]; fileCount: number; storedBytes: number }[];
}

/**
 * Runs a recipe, or the YAML or JSON file at a path. A mistake in it is thrown before any reading.
 * After that, a node that fails is listed in `failures`, and the others go on.
 *
 * @example
 * ```ts
 * const { results, failures } = await runRecipe({
 *   nodes: [
 *     { id: "web", op: "source", paths: "web", where: "score >= 0.9" },
 *     { id: "code", op: "source", paths: "code" },
 *     { id: "both", op: "mix", inputs: ["web", "code"], shares: { web: 0.7, code: 0.3 } },
 *     { id: "large", op: "train", inputs: "both", vocabSize: 65536, output: "out" },
 *   ],
 * });
 * ```
 */
export async function runRecipe(
  recipe: Recipe | string,
  options: RunOptions = {},
): Promise<RecipeResult> {
  if (options.cluster?.keepsShare) {
    throw invalidOption("a recipe cannot run on one rank's share", "use rankCluster");
  }
  const graph = await (await import("./recipes/check.ts")).checkRecipe(recipe);
  return withRun(apartFrom(recipe, options), (run) => runGraph(graph, run));
}

/** Checks a recipe and finds its files, as {@link runRecipe} would, and counts and writes nothing. */
export async function planRecipe(
  recipe: Recipe | string,
  options: Pick<RunOptions, "shardSize" | "exclude" | "signal" | "onProgress"> = {},
): Promise<RecipePlan> {
  const graph = await (await import("./recipes/check.ts")).checkRecipe(recipe);
  return withRun(apartFrom(recipe, options), async (run) => {
    const context = new Context(graph.settings, run);
    for (const { open } of (await prepare(graph, context)).values()) await open?.();
    const outputs = new Map([...context.outputs].map(([output, id]) => [id, { output }]));
    return {
      nodes: graph.nodes.map((node) => ({
        id: node.id,
        op: node.op,
        inputs: inputsOf(node),
        ...outputs.get(node.id),
      })),
      counts: context.countJobs.all.map(({ branch, planned: { plan, given } }) => ({
        nodes: branch.nodes,
        fileCount: plan.files.length + given.binary.length + given.tsv.length,
        storedBytes: planBytes(plan),
      })),
    };
  });
}

/** A recipe file that lies among its corpus is not part of it. */
function apartFrom(recipe: Recipe | string, options: RunOptions): RunOptions {
  return typeof recipe === "string"
    ? { ...options, exclude: [...(options.exclude ?? []), recipe] }
    : options;
}
