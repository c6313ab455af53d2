import type { Cluster } from "@pairmill/stream";
import {
  type Counted,
  type CountsFile,
  countPlan,
  FAN_IN,
  groupsOf,
  type Job,
  jobFolder,
  mergeGroups,
  missingTasks,
  overlap,
  type Plan,
  pickCounts,
  planBytes,
  type Run,
  schemeOf,
  showRanks,
  sumTotals,
} from "@pairmill/stream/internal";
import { finishCounting } from "../finish-counting.ts";
import { failureOf } from "../outcome.ts";
import { launchOf, portablePlan, sharedCheckpoint } from "../portable-plan.ts";
import { pause, timeoutMsOf, type WaitOptions } from "../waiting.ts";
import { identifyRank, type RankIdentity, type RankOptions } from "./identity.ts";
import { postReport, type Report } from "./report.ts";
import { RollCall } from "./roll-call.ts";
import { rangesIn, takeShare } from "./shares.ts";

/** The options of {@link rankCluster}. */
export interface RankClusterOptions extends RankOptions, WaitOptions {}

/**
 * Shares the counting among ranks that all make the same call, with a `checkpoint` that they all
 * reach. Each counts its share into the checkpoint; rank 0 waits for the rest, and goes on.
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
  const node = identifyRank(options);
  const timeoutMs = timeoutMsOf(options);
  const led = new Set<string>();
  return {
    ...node,
    async count(job, plan, run) {
      const checkpoint = sharedCheckpoint(run);
      const portable = await portablePlan(plan, run);
      return new Rank(node, checkpoint, job, portable, run, timeoutMs, led).count();
    },
  };
}

/** One rank's part in counting one plan. */
class Rank {
  readonly #report: Report;
  readonly #share: Plan;
  readonly #shareBytes: number;
  /** What its progress is out of. */
  readonly #totalBytes: number;
  /** The time between reports. It grows with the ranks, since the leader reads them all. */
  readonly #beatMs: number;
  /** Only a leader has one. */
  readonly #rollCall: RollCall | undefined;
  readonly #checked = new Map<string, CountsFile>();

  constructor(
    private readonly node: RankIdentity,
    private readonly checkpoint: string,
    private readonly job: Job,
    private readonly plan: Plan,
    private readonly run: Run,
    timeoutMs: number,
    led: Set<string>,
  ) {
    const launch = launchOf(job, plan, node.worldSize);
    this.#share = takeShare(plan, node, run);
    this.#shareBytes = planBytes(this.#share);
    this.#totalBytes = node.leads ? planBytes(plan) : this.#shareBytes;
    this.#beatMs = Math.min(timeoutMs / 4, Math.max(1000, 10 * node.worldSize));
    this.#report = {
      launch,
      node: run.trace.node,
      state: "counting",
      doneBytes: 0,
      freshBytes: 0,
      spans: [],
    };
    this.#rollCall = node.leads ? new RollCall(checkpoint, launch, timeoutMs, led) : undefined;
  }

  async count(): Promise<Counted> {
    const { run } = this;
    const firstSpan = run.trace.spans.length;
    await this.#post();
    let own: Counted;
    try {
      own = await this.#whileReporting(() => this.#countShare());
    } catch (error) {
      if (!run.signal?.aborted)
        await this.#post({ state: "failed", failure: failureOf(error) }).catch(() => undefined);
      throw error;
    }
    const freshBytes = sumTotals(own.files).bytes - own.bytesReused;
    const rollCall = this.#rollCall;
    if (!rollCall) {
      await this.#post({ state: "done", freshBytes, spans: run.trace.spans.slice(firstSpan) });
      return own;
    }

    if (freshBytes > 0 || !(await this.#isAllCounted())) await this.#waitFor(rollCall);
    await rollCall.listen();
    for (const { node, spans } of rollCall.reports) run.trace.add(node, spans);
    const allFresh = rollCall.reports.reduce((sum, report) => sum + report.freshBytes, freshBytes);
    const counted = await finishCounting(this.job, this.plan, run, allFresh, this.#checked);
    await this.#post({ state: "done" });
    await rollCall.dismiss();
    return counted;
  }

  async #countShare(): Promise<Counted> {
    const { job, run } = this;
    const held = rangesIn(this.#share);
    const counted = await countPlan(job, this.#share, run, {
      tidy: false,
      checked: this.#checked,
      wants: ({ covers }) => covers.some((cover) => overlap(cover.ranges, held(cover))),
      onProgress: (doneBytes) => this.#advance(doneBytes),
    });
    this.#advance(this.#shareBytes);

    // Each rank adds up what it wrote, so that the leader's work follows the ranks, not the corpus.
    const saved = counted.files.filter(({ location }) => this.#checked.has(location));
    let fresh = counted.files.filter(({ location }) => !this.#checked.has(location));
    const target = { folder: jobFolder(this.checkpoint, job), durable: true, replaces: () => true };
    const most = Math.max(1, Math.floor(FAN_IN / this.node.worldSize));
    while (fresh.length > most) fresh = await mergeGroups(groupsOf(fresh, most), target, run);
    return { ...counted, files: [...saved, ...fresh] };
  }

  async #isAllCounted(): Promise<boolean> {
    const { covered } = await pickCounts(jobFolder(this.checkpoint, this.job), this.plan.files, {
      tidy: false,
      checked: this.#checked,
      warn: (message) => this.run.say("warning", message),
      signal: this.run.signal,
    });
    return missingTasks(this.plan, covered).length === 0;
  }

  async #waitFor(rollCall: RollCall): Promise<void> {
    const { run } = this;
    const endSpan = run.trace.begin("main", "wait");
    const pollMs = schemeOf(this.checkpoint) ? this.#beatMs : this.#beatMs / 10;
    let postedMs = performance.now();
    for (let isFirst = true; ; isFirst = false) {
      await rollCall.listen();
      this.#advance(this.#shareBytes);
      const { awaited } = rollCall;
      if (awaited.length === 0) return endSpan();
      if (isFirst) run.say("note", `Waiting for ${showRanks(awaited)}`);
      await rollCall.check();
      if (performance.now() - postedMs >= this.#beatMs) {
        postedMs = performance.now();
        await this.#post();
      }
      await pause(pollMs, run.signal);
    }
  }

  /** Rewrites the report now and then, so that the leader can tell slow from dead. */
  async #whileReporting<Result>(work: () => Promise<Result>): Promise<Result> {
    let beat: Promise<void> | undefined;
    const timer = setInterval(() => {
      // A report that is lost costs nothing, as the next one follows.
      beat ??= this.#post()
        .then(() => this.#rollCall?.listen())
        .catch(() => undefined)
        .finally(() => {
          beat = undefined;
        });
    }, this.#beatMs);
    try {
      return await work();
    } finally {
      clearInterval(timer);
      await beat;
    }
  }

  /** A leader's progress is the whole cluster's. */
  #advance(doneBytes: number): void {
    this.#report.doneBytes = doneBytes;
    const others = this.#rollCall?.reports.reduce((sum, report) => sum + report.doneBytes, 0) ?? 0;
    this.run.progress("count", doneBytes + others, this.#totalBytes);
  }

  #post(news: Partial<Report> = {}): Promise<void> {
    return postReport(this.checkpoint, this.node.rank, { ...this.#report, ...news });
  }
}
