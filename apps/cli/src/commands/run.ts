import { option } from "@pairmill/stream/options";
import { checkpointFor, checkpointSummary } from "../checkpoint.ts";
import { clusterFor, NON_LEADER_SUMMARY } from "../cluster.ts";
import { flagGroup } from "../flags/flag.ts";
import { COUNTING, type CountingOptions, REPORTING } from "../flags/groups.ts";
import { describeFailure } from "../output/failure.ts";
import type { Command } from "./command.ts";

type Options = CountingOptions & { dryRun?: boolean };

export const run: Command<Options> = {
  name: "run",
  summary: "Run a recipe: choose, mix and train",
  details:
    "Counts are kept for each source, so a run with new weights reads no text. If one result fails, the others are still made.",
  operands: { "<RECIPE>": "a YAML or JSON file; the paths in it start at its folder" },
  groups: [
    flagGroup("Recipe", {
      dryRun: option.switch("check the recipe, find its files and print the plan"),
    }),
    ...COUNTING,
    REPORTING,
  ],
  examples: [
    ["Mix several sources into tokenizers", "pairmill run recipe.yaml"],
    ["See what a recipe would do", "pairmill run recipe.yaml --dry-run"],
  ],
  isLong: true,

  async run([recipe], { dryRun, ...options }, { reporter, signal }) {
    const { planRecipe, runRecipe } = await import("@pairmill/stream");
    const { planLines, resultLines } = await import("../output/recipe.ts");
    const onProgress = reporter.event;
    if (dryRun) {
      const exclude = options.checkpoint === undefined ? [] : [options.checkpoint];
      const plan = await planRecipe(recipe, {
        shardSize: options.shardSize,
        exclude,
        signal,
        onProgress,
      });
      return reporter.result(plan, planLines(plan));
    }

    const cluster = await clusterFor(options);
    const checkpoint = await checkpointFor(options, reporter);
    const outcome = await runRecipe(recipe, {
      ...options,
      checkpoint,
      cluster,
      signal,
      onProgress,
    });
    const results = Object.entries(outcome.results);
    const failures = Object.entries(outcome.failures).map(
      ([id, error]) => [id, reporter.withFlags(describeFailure(error))] as const,
    );
    const { lines, ...saved } = await checkpointSummary(checkpoint);
    reporter.summarize(
      {
        ...outcome.summary,
        results: Object.fromEntries(
          results.map(([id, { outputs, summary, tokenizer }]) => [
            id,
            { outputs, ...summary, vocabSize: tokenizer?.vocabSize },
          ]),
        ),
        failures: Object.fromEntries(failures),
        ...saved,
      },
      cluster?.leads === false && failures.length === 0
        ? [NON_LEADER_SUMMARY]
        : [...results.flatMap(([, result]) => resultLines(result)), ...lines],
    );
    // Results that failed for the same reason share one error.
    for (const error of new Set(Object.values(outcome.failures))) {
      const ids = Object.keys(outcome.failures).filter((id) => outcome.failures[id] === error);
      const failure = describeFailure(error);
      reporter.fail({ ...failure, message: `${ids.join(", ")}: ${failure.message}` });
      process.exitCode = 1;
    }
  },
};
