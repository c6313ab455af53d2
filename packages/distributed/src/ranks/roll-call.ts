// The leader's view of the other ranks. It measures silence on its own clock, and compares reports'
// times only with each other, so the machines' clocks need not agree.
import { PairmillError } from "@pairmill/core";
import {
  keyOf,
  type Launch,
  launchDifference,
  showLocation,
  showRanks,
} from "@pairmill/stream/internal";
import { errorOf } from "../outcome.ts";
import { listReports, type Posted, type Report, readReport, removeReport } from "./report.ts";

/** A bad report may be left from the last launch, so its rank gets this long to replace it. */
const GRACE_MS = 5000;
/** A bad report that is this much older than the leader is not believed before the time-out. */
const RECENT_MS = 5 * 60_000;
const READS_AT_ONCE = 32;

export class RollCall {
  readonly #checkpoint: string;
  readonly #launch: Launch;
  readonly #key: string;
  readonly #led: ReadonlySet<string>;
  readonly #timeoutMs: number;
  readonly #startMs = performance.now();
  readonly #heard = new Map<number, { posted: Posted; report: Report; atMs: number }>();
  readonly #suspectedMs = new Map<number, number>();
  #listing: Posted[] = [];
  /** When this leader began, by the storage's clock. */
  #openedMs = Number.POSITIVE_INFINITY;

  /** `led` has the keys of the launches that this leader has run: a recipe has one a source. */
  constructor(checkpoint: string, launch: Launch, timeoutMs: number, led: Set<string>) {
    this.#checkpoint = checkpoint;
    this.#launch = launch;
    this.#key = keyOf(launch);
    this.#led = led.add(this.#key);
    this.#timeoutMs = timeoutMs;
  }

  get reports(): Report[] {
    return [...this.#heard.values()].map(({ report }) => report);
  }

  /** The other ranks that have not finished. */
  get awaited(): number[] {
    const others = [...Array(this.#launch.worldSize).keys()].slice(1);
    return others.filter((rank) => this.#heard.get(rank)?.report.state !== "done");
  }

  /** Reads the reports that are there already. They are no news, however long that takes. */
  async open(): Promise<void> {
    await this.listen();
    for (const heard of this.#heard.values()) heard.atMs = this.#startMs;
  }

  /** Reads the reports that have changed. */
  async listen(): Promise<void> {
    this.#listing = await listReports(this.#checkpoint);
    const ours = this.#listing.filter(({ key }) => key === this.#key);
    const own = ours.find(({ rank }) => rank === 0);
    if (own) this.#openedMs = Math.min(this.#openedMs, own.modifiedMs);
    const changed = ours.filter(
      ({ rank, version }) => rank > 0 && version !== this.#heard.get(rank)?.posted.version,
    );
    while (changed.length > 0) {
      const reads = changed.splice(0, READS_AT_ONCE).map(async (posted) => {
        const report = await readReport(posted, this.#launch);
        if (report) this.#heard.set(posted.rank, { posted, report, atMs: performance.now() });
      });
      await Promise.all(reads);
    }
  }

  /** Throws if a rank has failed, belongs to another launch, or has been silent for too long. */
  async check(): Promise<void> {
    const now = performance.now();
    const silenceMs = (rank: number): number =>
      now - (this.#heard.get(rank)?.atMs ?? this.#startMs);
    for (const rank of this.awaited) {
      const isSilent = silenceMs(rank) > this.#timeoutMs;
      const suspect = this.#suspect(rank, isSilent);
      if (!suspect) this.#suspectedMs.delete(rank);
      else if (isSilent || now - (this.#suspectedMs.get(rank) ?? now) > GRACE_MS)
        await this.#refuse(suspect);
      else if (!this.#suspectedMs.has(rank)) this.#suspectedMs.set(rank, now);
    }
    if (this.awaited.every((rank) => silenceMs(rank) <= this.#timeoutMs)) return;
    // Ranks fall silent moments apart. A live one reports four times in a time-out, so half of one
    // is enough to be named too.
    const silent = this.awaited.filter((rank) => silenceMs(rank) > this.#timeoutMs / 2);
    const who = `${showRanks(silent)} of ${this.#launch.worldSize}`;
    throw new PairmillError("TIMEOUT", `no news from ${who} for ${this.#timeoutMs / 1000}s`, {
      hint: `check that every rank runs and shares ${showLocation(this.#checkpoint)}, or raise --wait-timeout; launching again counts only what is missing`,
    });
  }

  /** Clears the way for the next launch. The leader's own report stays, as a sign that this one ended. */
  async dismiss(): Promise<void> {
    await Promise.all([...this.#heard.values()].map(({ posted }) => removeReport(posted)));
  }

  /** A report that says why a rank will not finish: its failure, or that it joined another launch. */
  #suspect(rank: number, isSilent: boolean): Posted | undefined {
    const isRecent = ({ modifiedMs }: Posted): boolean => modifiedMs > this.#openedMs - RECENT_MS;
    const heard = this.#heard.get(rank);
    if (heard) {
      const isBelieved = heard.report.state === "failed" && (isSilent || isRecent(heard.posted));
      return isBelieved ? heard.posted : undefined;
    }
    // Another job may be using this checkpoint, but then it has a leader of its own.
    const isLed = ({ key, modifiedMs }: Posted): boolean =>
      this.#listing.some(
        (other) =>
          other.rank === 0 && other.key === key && other.modifiedMs > modifiedMs - GRACE_MS,
      );
    return this.#listing.find(
      (posted) =>
        posted.rank === rank && !this.#led.has(posted.key) && isRecent(posted) && !isLed(posted),
    );
  }

  async #refuse(posted: Posted): Promise<void> {
    const report = await readReport(posted, this.#launch);
    if (!report) return;
    const difference = launchDifference(report.launch, this.#launch);
    if (!difference && !report.failure) return;
    await removeReport(posted);
    if (report.failure && !difference) throw errorOf(report.failure, `${report.node} failed`);
    throw new PairmillError(
      "MISMATCH",
      `${report.node} does not fit rank 0: it has ${difference}`,
      { hint: "run every rank with the same flags, on a copy of the same corpus" },
    );
  }
}
