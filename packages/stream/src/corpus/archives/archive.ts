import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";
import type { FileToRead } from "../bytes/stored-bytes.ts";
import type { Limits } from "../documents/room.ts";

export interface Archive extends Limits {
  location: string;
  chunks: AsyncIterable<Uint8Array>;
  /** The same bytes, if they can be seeked. */
  file?: FileToRead;
  /** Told of the bytes that are read from `file`, which do not pass through `chunks`. */
  onRead?(storedBytes: number): void;
}

/** A file in an archive. It can be read, wholly or in part, until the next one is asked for. */
export interface Member {
  name: string;
  size: number;
  /** Null for a link or a device. */
  chunks: AsyncIterable<Uint8Array> | null;
}

export type ListMembers = (archive: Archive) => AsyncIterable<Member>;

/** A library's failure to read an archive. Pairmill's own errors pass through. */
export function damagedArchive(location: string, kind: string, cause: unknown): PairmillError {
  if (cause instanceof PairmillError) return cause;
  const problem = `the ${kind} archive is damaged or cut short (${messageOf(cause)})`;
  return corruptFile(showLocation(location), problem, cause);
}
