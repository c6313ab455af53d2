import {
  type Counted,
  countShare,
  type Folder,
  type JobCounts,
  type Plan,
  planBytes,
  type ResumableRun,
  showRanks,
} from "@pairmill/stream/internal";
import { finishCounting } from "../finish-counting.ts";
import { failureOf } from "../outcome.ts";
import { launchOf } from "../portable-plan.ts";
import { pause } from "../waiting.ts";
import type { RankIdentity } from "./identity.ts";
import { RankMonitor } from "./monitor.ts";
import { type Report, writeReport } from "./report.ts";
import { assignShare } from "./shares.ts";

/** What a rank keeps from one plan to the next. A recipe has a plan for each source. */
export interface RankState extends RankIdentity {
  timeoutMs: number;
  /** The keys of the launches that it has led. */
  ledKeys: Set<string>;
  /** The stored bytes that each rank has been assigned. */
  loads: Float64Array;
  /** While the ranks stay for passes, the key that they must agree on. */
  learning?: string;
}

/** One rank's part in counting one plan. */
export class Rank {
  readonly #state: RankState;
  readonly #saved: JobCounts;
  readonly #plan: Plan;
  readonly #run: ResumableRun;
  readonly #share: Plan;
  /** The bytes that its progress is shown against. */
  readonly #totalBytes: number;
  readonly #reports: Folder;
  readonly #report: Report;
  readonly #heartbeatMs: number;
  /** Only the leader has one. */
  readonly #monitor: RankMonitor | undefined;

  constructor(state: RankState, saved: JobCounts, plan: Plan, run: ResumableRun) {
    const { worldSize, leads, timeoutMs, ledKeys, loads, learning } = state;
    this.#state = state;
    this.#saved = saved;
    this.#plan = plan;
    this.#run = run;
    // A rank may miss a pass that the leader had saved, so a pass's shares depend on no other plan.
    this.#share = assignShare(plan, state, run, saved.job.pass ? undefined : loads);
    this.#totalBytes = planBytes(leads ? plan : this.#share);
    // The leader reads every report, so more ranks report less often.
    this.#heartbeatMs = Math.min(timeoutMs / 4, Math.max(1000, 10 * worldSize));
    const launch = { ...launchOf(saved.job, plan, worldSize), ...(learning && { learning }) };
    const { node } = run.reporter.trace;
    this.#reports = saved.checkpoint.child("ranks");
    this.#report = { launch, node, state: "counting", doneBytes: 0, freshBytes: 0, spans: [] };
    this.#monitor = leads ? new RankMonitor(this.#reports, launch, timeoutMs, ledKeys) : undefined;
  }

  async count(): Promise<Counted> {
    const [saved, plan, run, monitor] = [this.#saved, this.#plan, this.#run, this.#monitor];
    const { trace } = run.reporter;
    const firstSpan = trace.spans.length;
    await this.#write();
    await monitor?.start();
    const onProgress = (doneBytes: number): void => this.#showProgress(doneBytes);
    const options = { saved, machines: this.#state.worldSize, onProgress };
    const own = await this.#withHeartbeat(() => countShare(saved.job, this.#share, run, options));
    this.#showProgress(planBytes(this.#share));
    const { freshBytes } = own;
    if (!monitor) {
      await this.#write({ state: "done", freshBytes, spans: trace.spans.slice(firstSpan) });
      return own;
    }

    // If an earlier launch counted everything, the other ranks need not even start.
    if (freshBytes === 0) await saved.pick(plan, run);
    if (freshBytes > 0 || saved.missing(plan).length > 0) await this.#waitForOthers(monitor);
    await monitor.poll();
    for (const { node, spans } of monitor.reports) trace.add(node, spans);
    const allFresh = monitor.reports.reduce((sum, report) => sum + report.freshBytes, freshBytes);
    const counted = await finishCounting(saved, plan, run, allFresh);
    await this.#write({ state: "done" });
    await monitor.clear();
    return counted;
  }

  async #waitForOthers(monitor: RankMonitor): Promise<void> {
    const { reporter, signal } = this.#run;
    const endSpan = reporter.trace.begin("main", "wait");
    const pollMs = this.#reports.isRemote ? this.#heartbeatMs : this.#heartbeatMs / 10;
    let writtenMs = performance.now();
    for (let isFirst = true; ; isFirst = false) {
      await monitor.poll();
      this.#showProgress(this.#report.doneBytes);
      const { pending } = monitor;
      if (pending.length === 0) return endSpan();
      if (isFirst) reporter.say("note", `Waiting for ${showRanks(pending)}`);
      await monitor.check();
      if (performance.now() - writtenMs >= this.#heartbeatMs) {
        writtenMs = performance.now();
        await this.#write();
      }
      await pause(pollMs, signal);
    }
  }

  /** Rewrites the report while some work runs, and reports the work's failure. */
  async #withHeartbeat<Result>(work: () => Promise<Result>): Promise<Result> {
    let heartbeat: Promise<void> | undefined;
    const timer = setInterval(() => {
      // A lost heartbeat does no harm, since the next one follows.
      heartbeat ??= this.#write()
        .then(() => this.#monitor?.poll())
        .catch(() => undefined)
        .finally(() => {
          heartbeat = undefined;
        });
    }, this.#heartbeatMs);
    try {
      return await work().finally(() => {
        clearInterval(timer);
        return heartbeat;
      });
    } catch (error) {
      if (!this.#run.signal?.aborted)
        await this.#write({ state: "failed", failure: failureOf(error) }).catch(() => undefined);
      throw error;
    }
  }

  /** The leader shows the whole cluster's progress. */
  #showProgress(doneBytes: number): void {
    this.#report.doneBytes = doneBytes;
    const others = this.#monitor?.reports.reduce((sum, report) => sum + report.doneBytes, 0) ?? 0;
    this.#run.reporter.progress("count", doneBytes + others, this.#totalBytes);
  }

  #write(changes: Partial<Report> = {}): Promise<void> {
    return writeReport(this.#reports, this.#state.rank, { ...this.#report, ...changes });
  }
}
