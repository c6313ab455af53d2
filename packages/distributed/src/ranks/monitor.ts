// The leader watches the other ranks' heartbeats. It times them on its own clock, and compares
// reports' times only with each other, so clock skew does not matter.
import { PairmillError } from "@pairmill/core";
import {
  type Folder,
  keyOf,
  type Launch,
  launchDifference,
  showLocation,
  showRanks,
} from "@pairmill/stream/internal";
import { errorOf } from "../outcome.ts";
import { listReports, type Report, type ReportFile, readReport } from "./report.ts";

/** A bad report may be left from the last launch, so its rank gets this long to replace it. */
const GRACE_MS = 5000;
/** A bad report that is this much older than the leader is ignored until the timeout. */
const RECENT_MS = 5 * 60_000;
const READS_AT_ONCE = 32;

export class RankMonitor {
  readonly #folder: Folder;
  readonly #launch: Launch;
  readonly #key: string;
  readonly #ledKeys: ReadonlySet<string>;
  readonly #timeoutMs: number;
  readonly #startMs = performance.now();
  readonly #latest = new Map<number, { file: ReportFile; report: Report; atMs: number }>();
  readonly #faultSeenMs = new Map<number, number>();
  #listing: ReportFile[] = [];
  /** When this leader started, by the storage's clock. */
  #startedAtMs = Number.POSITIVE_INFINITY;

  /** `ledKeys` has the keys of the launches that this leader has run: one per source of a recipe. */
  constructor(folder: Folder, launch: Launch, timeoutMs: number, ledKeys: Set<string>) {
    this.#folder = folder;
    this.#launch = launch;
    this.#key = keyOf(launch);
    this.#ledKeys = ledKeys.add(this.#key);
    this.#timeoutMs = timeoutMs;
  }

  get reports(): Report[] {
    return [...this.#latest.values()].map(({ report }) => report);
  }

  /** The other ranks that have not finished. */
  get pending(): number[] {
    const others = [...Array(this.#launch.worldSize).keys()].slice(1);
    return others.filter((rank) => this.#latest.get(rank)?.report.state !== "done");
  }

  /** Reads the reports that are there already. They do not count as fresh heartbeats. */
  async start(): Promise<void> {
    await this.poll();
    for (const latest of this.#latest.values()) latest.atMs = this.#startMs;
  }

  /** Reads the reports that have changed. */
  async poll(): Promise<void> {
    this.#listing = await listReports(this.#folder);
    const ours = this.#listing.filter(({ key }) => key === this.#key);
    const own = ours.find(({ rank }) => rank === 0);
    if (own) this.#startedAtMs = Math.min(this.#startedAtMs, own.modifiedMs);
    const changed = ours.filter(
      ({ rank, version }) => rank > 0 && version !== this.#latest.get(rank)?.file.version,
    );
    while (changed.length > 0) {
      const reads = changed.splice(0, READS_AT_ONCE).map(async (file) => {
        const report = await readReport(this.#folder, file, this.#launch);
        if (report) this.#latest.set(file.rank, { file, report, atMs: performance.now() });
      });
      await Promise.all(reads);
    }
  }

  /** Throws if a rank has failed, belongs to another launch, or has been silent for too long. */
  async check(): Promise<void> {
    const now = performance.now();
    const silenceMs = (rank: number): number =>
      now - (this.#latest.get(rank)?.atMs ?? this.#startMs);
    for (const rank of this.pending) {
      const isSilent = silenceMs(rank) > this.#timeoutMs;
      const fault = this.#faultOf(rank, isSilent);
      if (!fault) this.#faultSeenMs.delete(rank);
      else if (isSilent || now - (this.#faultSeenMs.get(rank) ?? now) > GRACE_MS)
        await this.#throwFault(fault);
      else if (!this.#faultSeenMs.has(rank)) this.#faultSeenMs.set(rank, now);
    }
    if (this.pending.every((rank) => silenceMs(rank) <= this.#timeoutMs)) return;
    // Ranks that die together time out moments apart. A live rank reports four times per timeout,
    // so any that has been silent for half of it is named too.
    const silent = this.pending.filter((rank) => silenceMs(rank) > this.#timeoutMs / 2);
    const who = `${showRanks(silent)} of ${this.#launch.worldSize}`;
    throw new PairmillError("TIMEOUT", `no heartbeat from ${who} for ${this.#timeoutMs / 1000}s`, {
      hint: `check that every rank runs and shares ${showLocation(this.#folder.location)}, or raise \`waitTimeout\`; launching again counts only what is missing`,
    });
  }

  /** Deletes the other ranks' reports. The leader's own stays, to show that this launch ended. */
  async clear(): Promise<void> {
    await Promise.all(
      [...this.#latest.values()].map(({ file }) => this.#folder.discard(file.location)),
    );
  }

  /** A report that says why a rank will not finish: its failure, or that it joined another launch. */
  #faultOf(rank: number, isSilent: boolean): ReportFile | undefined {
    const isRecent = ({ modifiedMs }: ReportFile): boolean =>
      modifiedMs > this.#startedAtMs - RECENT_MS;
    const latest = this.#latest.get(rank);
    if (latest) {
      const isTrusted = latest.report.state === "failed" && (isSilent || isRecent(latest.file));
      return isTrusted ? latest.file : undefined;
    }
    // Another job may be using this checkpoint, but then it has a leader of its own.
    const hasLeader = ({ key, modifiedMs }: ReportFile): boolean =>
      this.#listing.some(
        (other) =>
          other.rank === 0 && other.key === key && other.modifiedMs > modifiedMs - GRACE_MS,
      );
    return this.#listing.find(
      (file) =>
        file.rank === rank && !this.#ledKeys.has(file.key) && isRecent(file) && !hasLeader(file),
    );
  }

  async #throwFault(file: ReportFile): Promise<void> {
    const report = await readReport(this.#folder, file, this.#launch);
    if (!report) return;
    const difference = launchDifference(report.launch, this.#launch);
    if (!difference && !report.failure) return;
    await this.#folder.discard(file.location);
    if (report.failure && !difference) throw errorOf(report.failure, `${report.node} failed`);
    throw new PairmillError(
      "MISMATCH",
      `${report.node} does not fit rank 0: it has ${difference}`,
      {
        hint: "run every rank with the same options, on a copy of the same corpus",
      },
    );
  }
}
