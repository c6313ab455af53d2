import { formatCount } from "@pairmill/core";
import type { StoredFile } from "../../storage/storage.ts";
import { collectGarbage, collectGarbageNow } from "../documents/collect-garbage.ts";
import type { ReadContext } from "../documents/context.ts";
import { charge, type Room } from "../documents/room.ts";

/** For each file, beside its location: its entry in a listing, or in an index of the packed plan. */
const LISTED_BYTES = 330;
/** For a file that links lead to: its real location, and an entry in the set that finds repeats. */
const TARGET_BYTES = 100;
/** For each file, in a run that unpacks the plan or the counts' coverage; with the garbage. */
const UNPACKED_BYTES = 4096;
/** Fewer files leave less garbage than the main thread's allowance. */
const MANY_FILES = 2 ** 14;

/** Charges the list of a corpus's files as it grows. */
export class ListedFiles {
  readonly #room: Room | undefined;
  readonly #fileBytes: number;
  length = 0;
  #bytes = 0;

  constructor({ room, staysPacked }: ReadContext) {
    this.#room = room;
    this.#fileBytes = staysPacked ? LISTED_BYTES : UNPACKED_BYTES;
  }

  /** Counts a file, and says whether to keep it. Those past the room are counted for the message. */
  readonly keeps = ({ location, target }: Pick<StoredFile, "location" | "target">): boolean => {
    this.length++;
    this.#bytes += this.#fileBytes + location.length + (target ? TARGET_BYTES + target.length : 0);
    return this.#bytes <= (this.#room?.bytes ?? Number.POSITIVE_INFINITY);
  };

  /** Throws unless every file was kept, and there is room for this much more for a while. */
  check(moreBytes = 0): void {
    const subject = `the list of ${formatCount(this.length)} files`;
    charge(this.#room, this.#bytes + moreBytes, subject, "pack them into tar or JSON Lines files");
  }
}

/** To follow a step that held something for each file, so that the next has that memory. */
export async function releaseIfMany(files: { length: number }): Promise<void> {
  if (files.length >= MANY_FILES) await collectGarbageNow();
}

/** To call often during a step that makes garbage for each file. */
export async function tidyIfMany(files: { length: number }): Promise<void> {
  if (files.length >= MANY_FILES) await collectGarbage();
}
