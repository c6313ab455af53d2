// The coordinator's side of the queue. It polls rather than listens, so no lost event can stall it.

import { PairmillError } from "@pairmill/core";
import type { ResumableRun } from "@pairmill/stream/internal";
import type { JobsOptions, JobType, Queue, Job as QueueJob } from "bullmq";
import { errorOf, type Failure, isOutcome, parseObject } from "../outcome.ts";
import { pause } from "../waiting.ts";
import type { Parcel } from "./parcels.ts";
import { loadBullmq, QUEUE_NAME, type Server } from "./server.ts";

const DAY_SECONDS = 24 * 60 * 60;
const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: "exponential", delay: 250 },
  // The coordinator removes each job that it has seen end. This is for those of a killed one.
  removeOnComplete: { age: DAY_SECONDS },
  removeOnFail: { age: DAY_SECONDS },
};
const ENDED: JobType[] = ["completed", "failed"];
const ALL: JobType[] = ["waiting", "delayed", "active", ...ENDED];
const ADDED_AT_ONCE = 200;
/** Workers that are started with the coordinator get this long before their absence is told. */
const LONELY_MS = 1500;

export class Pool {
  readonly #queue: Queue;
  readonly #server: Server;
  readonly #timeoutMs: number;
  readonly #run: ResumableRun;
  /** The bytes of text that the workers have counted. */
  freshBytes = 0;
  readonly #pending = new Map<string, Parcel>();
  /** Of each job in hand: its attempt and progress when last seen. */
  readonly #lastSeen = new Map<string, string>();
  #newsMs = performance.now();
  /** Why there is no news, if that is known. */
  #trouble: string | undefined;

  /** Runs some work with the pool, and then withdraws the jobs that no worker has begun. */
  static async with<Result>(
    server: Server,
    timeoutMs: number,
    run: ResumableRun,
    work: (pool: Pool) => Promise<Result>,
  ): Promise<Result> {
    const { Queue } = await loadBullmq();
    const redis = await server.connect(false, run.signal);
    const queue = new Queue(QUEUE_NAME, { connection: redis, defaultJobOptions: JOB_OPTIONS });
    queue.on("error", () => undefined);
    const pool = new Pool(queue, server, timeoutMs, run);
    try {
      await queue.waitUntilReady().catch((error) => Promise.reject(server.failure(error)));
      return await work(pool);
    } finally {
      await Promise.allSettled([...pool.#pending.keys()].map((id) => queue.remove(id)));
      await queue.close().catch(() => undefined);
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
   * Has the parcels done, and tells of the stored bytes that are. False if the server lost some,
   * as when it restarts empty: then only the checkpoint knows what is left.
   */
  async carryOut(
    parcels: readonly Parcel[],
    onProgress: (bytes: number) => void,
  ): Promise<boolean> {
    this.#pending.clear();
    for (const parcel of parcels) this.#pending.set(parcel.id, parcel);
    const total = parcels.reduce((sum, { bytes }) => sum + bytes, 0);
    this.#newsMs = performance.now();
    for (let isSent = false; ; ) {
      try {
        if (!isSent) await this.#send(parcels);
        isSent = true;
        const { isWhole, leftBytes } = await this.#poll();
        onProgress(total - leftBytes);
        if (!isWhole || this.#pending.size === 0) return isWhole;
      } catch (error) {
        if (error instanceof PairmillError) throw error;
        this.#trouble = `the queue at ${this.#server.name} cannot be reached`;
        this.#run.reporter.say(
          "warning",
          `${this.#trouble}; trying again`,
          this.#server.describe(error),
        );
      }
      if (performance.now() - this.#newsMs > this.#timeoutMs) {
        const why = this.#trouble ?? "the workers that are connected do nothing";
        throw new PairmillError(
          "TIMEOUT",
          `no work was done for ${this.#timeoutMs / 1000}s: ${why}`,
          {
            hint: "start a `pairmill worker`, or raise --wait-timeout; running again counts only what is missing",
          },
        );
      }
      await pause(Math.min(2000, 100 + this.#pending.size), this.#run.signal);
    }
  }

  /** A job that is already waiting or in hand is left as it is, and one that has ended starts anew. */
  async #send(parcels: readonly Parcel[]): Promise<void> {
    await Promise.all((await this.#own(ENDED)).map((id) => this.#queue.remove(id)));
    for (let first = 0; first < parcels.length; first += ADDED_AT_ONCE) {
      const some = parcels.slice(first, first + ADDED_AT_ONCE);
      await this.#queue.addBulk(
        some.map(({ id, order }) => ({ name: order.kind, data: order, opts: { jobId: id } })),
      );
    }
  }

  async #poll(): Promise<{ isWhole: boolean; leftBytes: number }> {
    const isWhole = (await this.#own(ALL)).length === this.#pending.size;
    for (const job of await this.#jobs("completed")) await this.#accept(job);
    for (const job of await this.#jobs("failed")) throw this.#failureOf(job);

    let leftBytes = [...this.#pending.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    const active = await this.#jobs("active");
    for (const { id = "", attemptsStarted, progress } of active) {
      const state = `${attemptsStarted} ${progress}`;
      if (this.#lastSeen.get(id) !== state) this.#newsMs = performance.now();
      this.#lastSeen.set(id, state);
      leftBytes -= Math.min(Number(progress) || 0, this.#pending.get(id)?.bytes ?? 0);
    }

    this.#trouble = undefined;
    // Some hosted servers do not list their clients.
    if (
      performance.now() - this.#newsMs > Math.min(LONELY_MS, this.#timeoutMs / 2) &&
      (await this.#queue.getWorkersCount().catch(() => 1)) === 0
    ) {
      this.#trouble = `no worker is connected to ${this.#server.name}`;
      this.#run.reporter.say(
        "warning",
        `${this.#trouble}; waiting for one`,
        `run \`pairmill worker --queue ${this.#server.name}\` on each machine`,
      );
    }
    return { isWhole, leftBytes };
  }

  async #accept(job: QueueJob): Promise<void> {
    const { id = "", returnvalue } = job;
    this.#pending.delete(id);
    this.#lastSeen.delete(id);
    this.#newsMs = performance.now();
    if (isOutcome(returnvalue)) {
      this.freshBytes += returnvalue.freshBytes;
      this.#run.reporter.trace.add(returnvalue.node, returnvalue.spans);
    }
    await this.#queue.remove(id);
  }

  #failureOf({ id = "", failedReason, attemptsMade }: QueueJob): PairmillError {
    const label = this.#pending.get(id)?.label;
    const failure = parseObject(failedReason);
    if (typeof failure?.message === "string") {
      return errorOf(
        failure as Failure,
        `${label} failed ${attemptsMade} times, last on ${failure.node}`,
      );
    }
    return new PairmillError(
      "TIMEOUT",
      `${label} was lost by every worker that took it: ${failedReason}`,
      { hint: "see why those workers died; if for lack of memory, give them a lower --memory" },
    );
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
