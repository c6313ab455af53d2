import { PairmillError } from "@pairmill/core";
import { formatBytes, MAX_BATCH_BYTES, messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import type { FileToRead } from "../../bytes/stored-bytes.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { bufferHint, charge, overLimit } from "../../documents/room.ts";

/** A file that can be seeked. It may be a copy of what the user named. */
export interface TableFile extends FileToRead {
  /** The location that messages give. */
  name: string;
}

export function tableFileOf({ location, size, version }: FileToRead): TableFile {
  return { location, size, version, name: location };
}

/** Writers choose the size of a page, so a small `bufferSize` does not refuse usual ones. */
const USUAL_BLOCK_BYTES = 32 * 1024 * 1024;
/** A block is held as it is stored and unpacked, and a larger one may follow before those are freed. */
const BLOCK_COPIES = 4;
/** The reader's own allowance holds blocks of this size. */
const SMALL_BLOCK_BYTES = 4 * 1024 * 1024;
const SMALLER_BLOCKS = "write the file with smaller pages or batches";

/** Refuses a page or buffer, which can only be unpacked whole, that there is no room for. */
export function checkBlockSize({ name }: TableFile, bytes: number, needs: ReadNeeds): void {
  if (bytes <= SMALL_BLOCK_BYTES) return;
  const block = `${showLocation(name)}: a block of ${formatBytes(bytes)}`;
  const most = needs.bufferOption === "memory" ? MAX_BATCH_BYTES : needs.bufferBytes;
  const limit = Math.max(most, USUAL_BLOCK_BYTES);
  if (bytes > limit) {
    const wayOut = bufferHint({ bufferOption: needs.bufferOption }, SMALLER_BLOCKS);
    throw overLimit(`${block} is larger than the limit of ${formatBytes(limit)}`, wayOut);
  }
  charge(needs.room, BLOCK_COPIES * bytes, block, SMALLER_BLOCKS);
}

/** For a valid file. `problem` follows its name. */
export function unsupported({ name }: TableFile, problem: string, hint: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `${showLocation(name)} ${problem}`, { hint });
}

/** Only the last of them would be read, or of streams the first. */
export function joinedFiles({ name }: TableFile, format: string): PairmillError {
  const message = `${showLocation(name)} holds several ${format} files, one after another`;
  return new PairmillError("CORRUPT_FILE", message, {
    hint: "name the files themselves, or their folder; they cannot be joined with cat",
  });
}

/** `place` is where a file could not be understood. Pairmill's own errors pass through. */
export function asDamage(place: string, format: string, cause: unknown): PairmillError {
  if (cause instanceof PairmillError) return cause;
  const reason = messageOf(cause)
    .slice(0, 200)
    .replace(/\p{Cc}/gu, "\uFFFD");
  // The libraries' errors have no codes. What they do not even have a name for is damage.
  if (/unsupported|not supported/i.test(reason) && !reason.includes("undefined")) {
    const problem = `the ${format} file uses a feature that cannot be read (${reason})`;
    return new PairmillError("UNSUPPORTED", `${place}: ${problem}`, {
      hint: "write the columns that you need again, with pyarrow's default settings",
      cause,
    });
  }
  return corruptFile(place, `the ${format} file is truncated or damaged (${reason})`, cause);
}
