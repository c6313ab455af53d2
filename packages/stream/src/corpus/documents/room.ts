// Whatever a reader holds that grows with the input is charged to its room before it is allocated:
// a record, a page, a footer, a decoder's window, the list of files.
import { PairmillError } from "@pairmill/core";
import { formatBytes, MAX_BATCH_BYTES } from "@pairmill/core/internal";

/** A long record is held as bytes, as strings, in a batch and by the kernel, and buffers double. */
export const RECORD_COPIES = 12;

const MiB = 2 ** 20;

/** Plain JSON. */
export interface Room {
  bytes: number;
  /** A `memory` of `fixedBytes + perByte * n` is enough for the whole run, with room for n bytes. */
  fixedBytes: number;
  perByte: number;
}

/** What bounds a reader's memory. */
export interface Limits {
  /** The most that one record, or one stretch of text without a cut, may take. */
  bufferBytes: number;
  /** The option that raises `bufferBytes`, if one does. */
  bufferOption?: "memory" | "bufferSize";
  /** Absent where the caller has no budget. */
  room?: Room;
  /** What planning set aside for the reader of this file, beside the room. */
  readerBytes?: number;
  /** The most text that the file can hold, if that is known. */
  textBytes?: number;
}

interface WayOut {
  hint: string;
  heldBytes?: number;
}

export function limitsIn(room: Room | undefined): Limits {
  if (!room) return { bufferBytes: MAX_BATCH_BYTES };
  const bufferBytes = Math.min(MAX_BATCH_BYTES, Math.floor(room.bytes / RECORD_COPIES));
  return { bufferBytes, bufferOption: "memory", room };
}

/** With a margin, since what a process holds when it starts a phase differs from run to run. */
export function memoryHint(neededBytes: number): string {
  return `pass \`memory: ${(Math.ceil((1.05 * neededBytes) / MiB) + 16) * MiB}\` or more`;
}

/** Refuses to hold `heldBytes` for what the `subject` of the message names. `way` is another way out. */
export function charge(
  room: Room | undefined,
  heldBytes: number,
  subject: string,
  way: string,
): void {
  if (!room || heldBytes <= room.bytes) return;
  const problem = `${subject} needs ${formatBytes(heldBytes)} of memory, and the budget leaves ${formatBytes(room.bytes)}`;
  throw overLimit(problem, { hint: roomHint(room, heldBytes, way), heldBytes });
}

export function overLimit(problem: string, { hint, heldBytes }: WayOut): PairmillError {
  return Object.assign(new PairmillError("LIMIT_EXCEEDED", problem, { hint }), { heldBytes });
}

/**
 * The hint for a record that has outgrown `bufferBytes`. Its end has not been seen, so the figure is
 * for the largest that it can be.
 */
export function bufferHint(
  { bufferOption, room, textBytes = Number.POSITIVE_INFINITY }: Omit<Limits, "bufferBytes">,
  way: string,
  mostBytes: number = MAX_BATCH_BYTES,
): WayOut {
  const heldBytes = RECORD_COPIES * Math.min(textBytes, mostBytes);
  if (bufferOption === "memory" && room && heldBytes > room.bytes) {
    return { hint: roomHint(room, heldBytes, way), heldBytes };
  }
  return { hint: bufferOption === "bufferSize" ? `${way}, or raise \`bufferSize\`` : way };
}

function roomHint({ fixedBytes, perByte }: Room, heldBytes: number, way: string): string {
  return `${way}, or ${memoryHint(fixedBytes + perByte * heldBytes)}`;
}
