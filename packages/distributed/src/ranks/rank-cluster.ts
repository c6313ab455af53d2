import { PairmillError } from "@pairmill/core";
import type { Cluster } from "@pairmill/stream";
import {
  type Counted,
  type Job,
  keyOf,
  type Plan,
  type ResumableRun,
} from "@pairmill/stream/internal";
import type { RankOptions, WaitOptions } from "../options.ts";
import { launchOf, portablePlan, sharedCounts, sharedFolder } from "../portable-plan.ts";
import { timeoutMsOf } from "../waiting.ts";
import { AnnouncementFile } from "./announcement.ts";
import { identifyRank, type RankIdentity } from "./identity.ts";
import { Announcer, announcedPasses } from "./passes.ts";
import { Rank, type RankState } from "./rank.ts";

/** The options of {@link rankCluster}. */
export interface RankClusterOptions extends RankOptions, WaitOptions {}

/**
 * Shares the counting among ranks that all make the same call, with a `checkpoint` that they all
 * reach. Each counts its share into the checkpoint; rank 0 waits for the rest, and goes on.
 * With `superwords` the others stay until it has learned them, and share each pass.
 *
 * @example
 * ```ts
 * const cluster = rankCluster(); // under srun, mpirun, torchrun or Kubernetes
 * const checkpoint = await openCheckpoint("/shared/run");
 * const { tokenizer } = await trainCorpus(["/shared/corpus"], { cluster, checkpoint });
 * if (tokenizer) await saveTokenizer(tokenizer, "out"); // on rank 0
 * ```
 */
export function rankCluster(options: RankClusterOptions = {}): Cluster & RankIdentity {
  const identity = identifyRank(options);
  const state: RankState = {
    ...identity,
    timeoutMs: timeoutMsOf(options),
    ledKeys: new Set(),
    loads: new Float64Array(identity.worldSize),
  };
  /** The plans that it has counted, which the leader may ask for again. */
  const texts = new Map<string, { job: Job; plan: Plan }>();
  let announcer: Announcer | undefined;
  const countOn = (job: Job, plan: Plan, run: ResumableRun): Promise<Counted> =>
    new Rank(state, sharedCounts(job, run), plan, run).count();

  async function stayForPasses<Result>(
    key: string,
    run: ResumableRun,
    work: () => Promise<Result>,
  ): Promise<Result> {
    const file = new AnnouncementFile(sharedFolder(run), keyOf([key, state.worldSize]));
    if (identity.leads) {
      announcer = new Announcer(file);
      return announcer.during(state.timeoutMs, work);
    }
    const { beat } = await file.read();
    const result = await work();
    const passes = announcedPasses(file, beat, state.timeoutMs, run.signal);
    for await (const { text, words, pass } of passes) {
      const known = texts.get(text);
      if (known) await countOn({ ...known.job, words, pass }, known.plan, run).catch(unlessOver);
    }
    return result;
  }

  return {
    ...identity,
    async count(job, local, run) {
      sharedFolder(run);
      const plan = await portablePlan(local, run);
      const { words, pass, ...reading } = job;
      const text = keyOf([reading, launchOf(job, plan, state.worldSize).corpus]);
      if (!pass) texts.set(text, { job, plan });
      const count = (): Promise<Counted> => countOn(job, plan, run);
      return pass && announcer ? announcer.announce({ text, words, pass }, count) : count();
    },

    withPasses(key, run, work) {
      state.learning = key;
      return stayForPasses(key, run, work).finally(() => {
        state.learning = undefined;
      });
    },
  };
}

/** A leader that had a pass saved does not wait for the others, and may have removed it since. */
function unlessOver(error: unknown): void {
  if (!(error instanceof PairmillError && error.reason === "vanished")) throw error;
}
