import {
  formatBytes,
  type GivesUp,
  type Pass,
  type RuleSettings,
  type WordStore,
} from "@pairmill/core/internal";
import { collectGarbage } from "../../../corpus/documents/collect-garbage.ts";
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
  /** The result is told the fraction that the pass has read. */
  startPass(): Promise<(fraction: number) => void>;
}

/** Keeps words and fragments in the temporary folder, and works on them on other threads. */
export function diskStore(context: PassContext, run: LocalRun): WordStore {
  const { rules, tokens } = context;
  const { resources } = run;
  const budget = new PassBudget(resources, tokens);
  let isNoted = false;

  async function* makePass(
    pass: Pass,
    parts: Parts,
    givesUp?: GivesUp,
  ): AsyncGenerator<Uint8Array> {
    await collectGarbage();
    const threads = budget.forPass(parts);
    if (!isNoted) notePasses(parts, budget.neededBytes(parts), run);
    isNoted = true;
    yield* runPass(pass, parts, threads, { onRead: await context.startPass(), givesUp }, run);
  }

  return async (words, encodedAt) => {
    const folder = await resources.tempFolder();
    const files = await writeParts(words, folder, resources.shardSize / PARTS_PER_SHARD);
    await collectGarbage();
    const parts = { files, encodedAt };
    return {
      get fill() {
        return budget.fillOf(parts);
      },
      run: (pass, givesUp) => makePass(pass, parts, givesUp),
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

function notePasses(parts: Parts, neededBytes: number, { resources, reporter }: LocalRun): void {
  const words = parts.encodedAt === null ? "distinct words" : "fragments for superwords";
  reporter.say(
    "note",
    `learning in passes, since the ${words} need about ${formatBytes(neededBytes)} of memory and the budget is ${formatBytes(resources.memory)}; the result is the same`,
  );
}
