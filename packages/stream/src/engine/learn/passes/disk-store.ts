import { formatBytes, type Pass, type RuleSettings, type WordStore } from "@pairmill/core/internal";
import type { PassProgress } from "../../run/reporter.ts";
import type { LocalRun } from "../../run/run.ts";
import type { Tokens } from "../learning-budget.ts";
import { type Parts, removeParts, writeParts } from "./parts.ts";
import { learnOnThread } from "./parts-learner.ts";
import { PassBudget } from "./pass-budget.ts";
import { runPass } from "./run-pass.ts";

/** Parts are smaller than shards, since a byte of them is more work than a byte of text. */
const PARTS_PER_SHARD = 8;

export interface PassContext {
  /** Those of the vocabulary, for the threads that learn. */
  rules: RuleSettings;
  tokens: Tokens;
  beforePass(): Promise<void>;
  showProgress(pass: PassProgress): void;
}

/** Keeps words and fragments in the temporary folder, and works on them on other threads. */
export function diskStore(context: PassContext, run: LocalRun): WordStore {
  const { rules, tokens } = context;
  const { resources, reporter } = run;
  const budget = new PassBudget(resources, tokens);

  async function* makePass(pass: Pass, parts: Parts): AsyncGenerator<Uint8Array> {
    const threads = budget.forPass(parts);
    const number = (reporter.stats.passes ?? 0) + 1;
    reporter.stats.passes = number;
    if (number === 1) notePasses(budget.neededBytes(parts), run);
    await context.beforePass();
    const onRead = (fraction: number): void => {
      run.signal?.throwIfAborted();
      context.showProgress({ number, fraction });
    };
    onRead(0);
    yield* runPass(pass, parts, threads, onRead, run);
  }

  return async (words, encodedAt) => {
    const folder = await resources.tempFolder();
    const files = await writeParts(words, folder, resources.shardSize / PARTS_PER_SHARD);
    const parts = { files, encodedAt };
    return {
      fill: budget.fillOf(parts),
      run: (pass) => makePass(pass, parts),
      learn: (vocabulary, goal, onMerges) =>
        learnOnThread(
          { parts, goal, rules, threads: budget.threadsToLearn(parts) },
          vocabulary,
          onMerges,
          run,
        ),
      remove: () => removeParts(parts.files),
    };
  };
}

function notePasses(neededBytes: number, { resources, reporter }: LocalRun): void {
  reporter.say(
    "note",
    `learning in passes, since the distinct words need about ${formatBytes(neededBytes)} of memory and the budget is ${formatBytes(resources.memory)}; the result is the same`,
  );
}
