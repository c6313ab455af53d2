// How ranks share the passes over the corpus that superwords need. Each pass is counted like any
// other job. The other ranks only have to hear of it, since the leader alone knows the merges.
import { PairmillError } from "@pairmill/core";
import { showLocation } from "@pairmill/stream/internal";
import { errorOf, failureOf } from "../outcome.ts";
import { pause } from "../waiting.ts";
import type { AnnouncedPass, Announcement, AnnouncementFile } from "./announcement.ts";

const HEARTBEAT_MS = 1000;
/** The last launch's end may still be in the file, so a new leader gets this long to replace it. */
const GRACE_MS = 5000;

/** The leader's side. */
export class Announcer {
  readonly #file: AnnouncementFile;
  #current: Announcement = { state: "learning" };
  #written: Promise<void> = Promise.resolve();

  constructor(file: AnnouncementFile) {
    this.#file = file;
  }

  /** Keeps the other ranks waiting while the work runs, and then tells them how it ended. */
  async during<Result>(timeoutMs: number, work: () => Promise<Result>): Promise<Result> {
    await this.#say({ state: "learning" });
    // A lost heartbeat does no harm, since the next one follows.
    const beat = (): void => void this.#say(this.#current).catch(() => undefined);
    const timer = setInterval(beat, Math.min(HEARTBEAT_MS, timeoutMs / 4));
    try {
      const result = await work().finally(() => clearInterval(timer));
      await this.#say({ state: "done" });
      return result;
    } catch (error) {
      await this.#say({ state: "failed", failure: failureOf(error) }).catch(() => undefined);
      throw error;
    }
  }

  async announce<Result>(
    pass: Omit<AnnouncedPass, "id">,
    count: () => Promise<Result>,
  ): Promise<Result> {
    await this.#say({ state: "learning", counting: { id: crypto.randomUUID(), ...pass } });
    return count().finally(() => {
      this.#current = { state: "learning" };
    });
  }

  /** Writes go in turn, so that no heartbeat replaces a later announcement. */
  #say(announcement: Announcement): Promise<void> {
    this.#current = announcement;
    const write = (): Promise<void> => this.#file.write(this.#current);
    this.#written = this.#written.then(write, write);
    return this.#written;
  }
}

/**
 * The other ranks' side: yields each pass until the leader has ended. `oldBeat` is what the file
 * held when this rank started, which may be from an earlier launch.
 */
export async function* announcedPasses(
  file: AnnouncementFile,
  oldBeat: string | undefined,
  timeoutMs: number,
  signal: AbortSignal | undefined,
): AsyncGenerator<AnnouncedPass> {
  let [lastBeat, heardMs] = [oldBeat, performance.now()];
  let lastId: string | undefined;
  for (;;) {
    const { beat = lastBeat, state, counting, failure } = await file.read();
    if (beat !== lastBeat) [lastBeat, heardMs] = [beat, performance.now()];
    const silenceMs = performance.now() - heardMs;
    const isNew = beat !== oldBeat;
    if (state === "done" && (isNew || silenceMs > Math.min(GRACE_MS, timeoutMs / 2))) return;
    if (failure && (isNew || silenceMs > timeoutMs)) throw errorOf(failure, "rank 0 failed");
    if (silenceMs > timeoutMs) {
      throw new PairmillError("TIMEOUT", `no heartbeat from rank 0 for ${timeoutMs / 1000}s`, {
        hint: `with \`superwords\` all ranks run at once, with the same options, and share ${showLocation(file.location)}; check that, or raise \`waitTimeout\``,
      });
    }
    if (isNew && counting && counting.id !== lastId) {
      lastId = counting.id;
      yield counting;
      heardMs = performance.now();
    }
    await pause(file.isRemote ? HEARTBEAT_MS : HEARTBEAT_MS / 10, signal);
  }
}
