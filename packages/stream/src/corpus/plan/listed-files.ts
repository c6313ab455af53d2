import { formatCount } from "@pairmill/core";
import { charge, type Room } from "../documents/room.ts";

/** For each file: its entries in the listing, the plan and the counts' coverage, and their garbage. */
const FILE_BYTES = 4096;

/** Charges the list of a corpus's files as it grows. */
export class ListedFiles {
  readonly #room: Room | undefined;
  #count = 0;

  constructor(room: Room | undefined) {
    this.#room = room;
  }

  /** Counts a file, and says whether to keep it. Those past the room are counted for the message. */
  readonly keeps = (): boolean => ++this.#count * FILE_BYTES <= (this.#room?.bytes ?? Infinity);

  /** Throws unless every file was kept. */
  check(): void {
    const subject = `the list of ${formatCount(this.#count)} files`;
    charge(this.#room, this.#count * FILE_BYTES, subject, "pack them into tar or JSON Lines files");
  }
}
