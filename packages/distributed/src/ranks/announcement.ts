// With superwords, the other ranks stay after counting. The leader tells them of each pass in one
// small file in the checkpoint, which it rewrites as a heartbeat.
import { type Folder, type Job, laterVersion } from "@pairmill/stream/internal";
import { type Failure, parseObject } from "../outcome.ts";

const VERSION = 1;

/** A plan to count again. */
export interface AnnouncedPass extends Pick<Job, "words" | "pass"> {
  /** Differs each time that the leader starts to count. */
  id: string;
  /** Names the plan, and how its documents are read and chosen. */
  text: string;
}

export interface Announcement {
  state: "learning" | "done" | "failed";
  /** Only while the leader counts it. */
  counting?: AnnouncedPass;
  failure?: Failure;
}

export class AnnouncementFile {
  readonly #folder: Folder;
  readonly #name: string;

  constructor(checkpoint: Folder, key: string) {
    this.#folder = checkpoint.child("ranks");
    this.#name = `${key}.passes.json`;
  }

  get location(): string {
    return this.#folder.locationOf(this.#name);
  }

  get isRemote(): boolean {
    return this.#folder.isRemote;
  }

  write(announcement: Announcement): Promise<void> {
    const json = JSON.stringify({ version: VERSION, beat: crypto.randomUUID(), ...announcement });
    return this.#folder.write(this.#name, json, { durable: false });
  }

  /** `beat` differs at each write. A file that is gone or invalid has none, like a missed heartbeat. */
  async read(): Promise<Partial<Announcement> & { beat?: string }> {
    const text = await this.#folder.read(this.location).catch(() => "");
    const { version, ...announcement } = parseObject(String(text));
    if (Number(version) > VERSION) {
      throw laterVersion("rank 0's announcement is", Number(version), VERSION);
    }
    return version === VERSION ? announcement : {};
  }
}
