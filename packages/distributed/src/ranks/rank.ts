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
  type ResumableRun,
  schemeOf,
  showRanks,
  sumTotals,
} from "@pairmill/stream/internal";
import { finishCounting } from "../finish-counting.ts";
import { failureOf } from "../outcome.ts";
import { launchOf } from "../portable-plan.ts";
import { pause } from "../waiting.ts";
import type { RankIdentity } from "./identity.ts";
import { postReport, type Report } from "./report.ts";
import { RollCall } from "./roll-call.ts";
import { rangesIn, takeShare } from "./shares.ts";

/** What a rank keeps from one plan to the next: a recipe has one for each source. */
export interface Seat {
  identity: RankIdentity;
  timeoutMs: number;
  /** The keys of the launches that it has led. */
  led: Set<string>;
  /** The stored bytes that each rank has been given. */
  loads: Float64Array;
}

/** One rank's part in counting one plan. */
export class Rank {
  readonly #identity: RankIdentity;
  readonly #checkpoint: string;
  readonly #job: Job;
  readonly #plan: Plan;
  readonly #run: ResumableRun;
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
    { identity, timeoutMs, led, loads }: Seat,
    checkpoint: string,
    job: Job,
    plan: Plan,
    run: ResumableRun,
  ) {
    this.#identity = identity;
    this.#checkpoint = checkpoint;
    this.#job = job;
    this.#plan = plan;
    this.#run = run;
    const launch = launchOf(job, plan, identity.worldSize);
    this.#share = takeShare(plan, identity, run, loads);
    this.#shareBytes = planBytes(this.#share);
    this.#totalBytes = identity.leads ? planBytes(plan) : this.#shareBytes;
    this.#beatMs = Math.min(timeoutMs / 4, Math.max(1000, 10 * identity.worldSize));
    this.#report = {
      launch,
      node: run.reporter.trace.node,
      state: "counting",
      doneBytes: 0,
      freshBytes: 0,
      spans: [],
    };
    this.#rollCall = identity.leads ? new RollCall(checkpoint, launch, timeoutMs, led) : undefined;
  }

  async count(): Promise<Counted> {
    const run = this.#run;
    const firstSpan = run.reporter.trace.spans.length;
    await this.#post();
    await this.#rollCall?.open();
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
      await this.#post({
        state: "done",
        freshBytes,
        spans: run.reporter.trace.spans.slice(firstSpan),
      });
      return own;
    }

    if (freshBytes > 0 || !(await this.#isAllCounted())) await this.#waitFor(rollCall);
    await rollCall.listen();
    for (const { node, spans } of rollCall.reports) run.reporter.trace.add(node, spans);
    const allFresh = rollCall.reports.reduce((sum, report) => sum + report.freshBytes, freshBytes);
    const counted = await finishCounting(this.#job, this.#plan, run, allFresh, this.#checked);
    await this.#post({ state: "done" });
    await rollCall.dismiss();
    return counted;
  }

  async #countShare(): Promise<Counted> {
    const [job, run] = [this.#job, this.#run];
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
    const target = {
      folder: jobFolder(this.#checkpoint, job),
      durable: true,
      replaces: () => true,
    };
    const most = Math.max(1, Math.floor(FAN_IN / this.#identity.worldSize));
    while (fresh.length > most) fresh = await mergeGroups(groupsOf(fresh, most), target, run);
    return { ...counted, files: [...saved, ...fresh] };
  }

  async #isAllCounted(): Promise<boolean> {
    const { covered } = await pickCounts(jobFolder(this.#checkpoint, this.#job), this.#plan.files, {
      tidy: false,
      checked: this.#checked,
      warn: (message) => this.#run.reporter.say("warning", message),
      signal: this.#run.signal,
    });
    return missingTasks(this.#plan, covered).length === 0;
  }

  async #waitFor(rollCall: RollCall): Promise<void> {
    const run = this.#run;
    const endSpan = run.reporter.trace.begin("main", "wait");
    const pollMs = schemeOf(this.#checkpoint) ? this.#beatMs : this.#beatMs / 10;
    let postedMs = performance.now();
    for (let isFirst = true; ; isFirst = false) {
      await rollCall.listen();
      this.#advance(this.#shareBytes);
      const { awaited } = rollCall;
      if (awaited.length === 0) return endSpan();
      if (isFirst) run.reporter.say("note", `Waiting for ${showRanks(awaited)}`);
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
    this.#run.reporter.progress("count", doneBytes + others, this.#totalBytes);
  }

  #post(news: Partial<Report> = {}): Promise<void> {
    return postReport(this.#checkpoint, this.#identity.rank, { ...this.#report, ...news });
  }
}
