// The coordinator's side of the queue. It polls rather than listens, so no lost event can stall it.

import { PairmillError } from "@pairmill/core";
import type { ResumableRun } from "@pairmill/stream/internal";
import type { JobsOptions, JobType, Queue, Job as QueueJob } from "bullmq";
import { errorOf, type Failure, isOutcome, parseObject } from "../outcome.ts";
import { pause, within } from "../waiting.ts";
import { LEAST_PATIENCE_MS, loadBullmq, QUEUE_NAME, type Server } from "./server.ts";
import type { ShardBatch } from "./shard-batches.ts";

const DAY_SECONDS = 24 * 60 * 60;
const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: "exponential", delay: 250 },
  // The coordinator removes each job that it has seen end. These limits are for a killed one.
  removeOnComplete: { age: DAY_SECONDS },
  removeOnFail: { age: DAY_SECONDS },
};
const ENDED: JobType[] = ["completed", "failed"];
const ALL: JobType[] = ["waiting", "delayed", "active", ...ENDED];
const ADDED_AT_ONCE = 200;
/** Workers that are started with the coordinator get this long to connect before a warning. */
const NO_WORKER_MS = 1500;

export class Pool {
  readonly #queue: Queue;
  readonly #server: Server;
  readonly #timeoutMs: number;
  readonly #run: ResumableRun;
  /** The bytes of text that the workers have counted. */
  freshBytes = 0;
  readonly #pending = new Map<string, ShardBatch>();
  /** The attempt and progress of each active job, as last seen. */
  readonly #lastSeen = new Map<string, string>();
  #lastProgressMs = performance.now();
  /** Why there is no progress, if that is known. */
  #stallReason: string | undefined;
  #isUnreachable = false;

  /** Runs some work with the pool, and then withdraws the jobs that no worker has begun. */
  static async with<Result>(
    server: Server,
    timeoutMs: number,
    run: ResumableRun,
    work: (pool: Pool) => Promise<Result>,
  ): Promise<Result> {
    const { Queue } = await loadBullmq();
    const redis = await server.connect(false, run.signal, timeoutMs);
    const queue = new Queue(QUEUE_NAME, { connection: redis, defaultJobOptions: JOB_OPTIONS });
    queue.on("error", () => undefined);
    const pool = new Pool(queue, server, timeoutMs, run);
    try {
      await queue.waitUntilReady().catch((error) => Promise.reject(server.failure(error)));
      return await work(pool);
    } finally {
      const removed = Promise.allSettled([...pool.#pending.keys()].map((id) => queue.remove(id)));
      const closed = removed.then(() => queue.close());
      await within(pool.#isUnreachable ? 0 : timeoutMs, closed).catch(() => undefined);
      redis.disconnect();
    }
  }

  private constructor(queue: Queue, server: Server, timeoutMs: number, run: ResumableRun) {
    this.#queue = queue;
    this.#server = server;
    this.#timeoutMs = timeoutMs;
    this.#run = run;
  }

  /**
   * Runs the batches on the workers, and reports the stored bytes that are left. Returns false if
   * the server lost some, as when it restarts empty. Only the checkpoint then knows what is left.
   */
  async run(batches: ShardBatch[], onProgress: (leftBytes: number) => void): Promise<boolean> {
    this.#pending.clear();
    for (const batch of batches) this.#pending.set(batch.id, batch);
    onProgress(this.#pendingBytes());
    this.#lastProgressMs = performance.now();
    for (let isSent = false; ; ) {
      try {
        if (!isSent) await this.#inTime(this.#send(batches));
        isSent = true;
        const { isIntact, leftBytes } = await this.#inTime(this.#poll());
        this.#isUnreachable = false;
        onProgress(leftBytes);
        if (!isIntact || this.#pending.size === 0) return isIntact;
      } catch (error) {
        if (error instanceof PairmillError) throw error;
        this.#isUnreachable = true;
        this.#stallReason = `the queue at ${this.#server.name} cannot be reached`;
        this.#run.reporter.say(
          "warning",
          `${this.#stallReason}; trying again`,
          this.#server.describe(error),
        );
      }
      if (performance.now() - this.#lastProgressMs > this.#timeoutMs) {
        const why = this.#stallReason ?? "the connected workers make no progress";
        throw new PairmillError(
          "TIMEOUT",
          `no work was done for ${this.#timeoutMs / 1000}s: ${why}`,
          {
            hint: "start a `pairmill worker`, or raise `waitTimeout`; running again counts only what is missing",
          },
        );
      }
      await pause(Math.min(2000, 100 + this.#pending.size), this.#run.signal);
    }
  }

  /** A frozen server keeps its connection and answers nothing. */
  #inTime<Result>(request: Promise<Result>): Promise<Result> {
    const leftMs = this.#lastProgressMs + this.#timeoutMs - performance.now();
    return within(Math.max(LEAST_PATIENCE_MS, leftMs), request);
  }

  /** A job that is already waiting or active is left as it is, and one that has ended is run again. */
  async #send(batches: readonly ShardBatch[]): Promise<void> {
    await Promise.all((await this.#own(ENDED)).map((id) => this.#queue.remove(id)));
    for (let first = 0; first < batches.length; first += ADDED_AT_ONCE) {
      const some = batches.slice(first, first + ADDED_AT_ONCE);
      await this.#queue.addBulk(
        some.map(({ id, order }) => ({ name: order.kind, data: order, opts: { jobId: id } })),
      );
    }
  }

  async #poll(): Promise<{ isIntact: boolean; leftBytes: number }> {
    const isIntact = (await this.#own(ALL)).length === this.#pending.size;
    for (const job of await this.#jobs("completed")) await this.#accept(job);
    for (const job of await this.#jobs("failed")) throw this.#failureOf(job);

    let leftBytes = this.#pendingBytes();
    const active = await this.#jobs("active");
    for (const { id = "", attemptsStarted, progress } of active) {
      const state = `${attemptsStarted} ${progress}`;
      if (this.#lastSeen.get(id) !== state) this.#lastProgressMs = performance.now();
      this.#lastSeen.set(id, state);
      leftBytes -= Math.min(Number(progress) || 0, this.#pending.get(id)?.bytes ?? 0);
    }

    this.#stallReason = undefined;
    // Some hosted servers do not list their clients.
    if (
      performance.now() - this.#lastProgressMs > Math.min(NO_WORKER_MS, this.#timeoutMs / 2) &&
      (await this.#queue.getWorkersCount().catch(() => 1)) === 0
    ) {
      this.#stallReason = `no worker is connected to ${this.#server.name}`;
      const hint = `run \`pairmill worker\` with \`queue: ${JSON.stringify(this.#server.name)}\` on each machine`;
      this.#run.reporter.say("warning", `${this.#stallReason}; waiting for one`, hint);
    }
    return { isIntact, leftBytes };
  }

  async #accept(job: QueueJob): Promise<void> {
    const { id = "", returnvalue } = job;
    this.#pending.delete(id);
    this.#lastSeen.delete(id);
    this.#lastProgressMs = performance.now();
    if (isOutcome(returnvalue)) {
      this.freshBytes += returnvalue.freshBytes;
      this.#run.reporter.trace.add(returnvalue.node, returnvalue.spans);
    }
    await this.#queue.remove(id);
  }

  #failureOf({ id = "", failedReason, attemptsMade }: QueueJob): PairmillError {
    const label = this.#pending.get(id)?.label;
    const failure = parseObject(failedReason);
    if (typeof failure.message === "string") {
      const where = `${label} failed ${attemptsMade} times, last on ${failure.node}`;
      return errorOf(failure as Failure, where);
    }
    const message = `${label} was lost by every worker that took it: ${failedReason}`;
    const hint = "see why those workers died; if for lack of memory, give them a lower `memory`";
    return new PairmillError("TIMEOUT", message, { hint });
  }

  #pendingBytes(): number {
    return [...this.#pending.values()].reduce((sum, { bytes }) => sum + bytes, 0);
  }

  /** Other runs may be using the same pool. */
  async #own(states: JobType[]): Promise<string[]> {
    return (await this.#queue.getRanges(states, 0, -1)).filter((id) => this.#pending.has(id));
  }

  async #jobs(state: JobType): Promise<QueueJob[]> {
    const jobs = await Promise.all((await this.#own([state])).map((id) => this.#queue.getJob(id)));
    return jobs.filter((job) => job !== undefined);
  }
}
