import { PairmillError } from "@pairmill/core";
import { formatBytes, messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../../storage/location.ts";
import { corruptFile } from "../../bytes/corrupt-file.ts";
import type { FileToRead } from "../../bytes/stored-bytes.ts";
import { bufferHint, type ReadNeeds } from "../../documents/corpus-batch.ts";

/** A file that can be seeked. It may be a copy of what the user named. */
export interface TableFile extends FileToRead {
  /** The location that messages give. */
  name: string;
}

export function tableFileOf({ location, size, version }: FileToRead): TableFile {
  return { location, size, version, name: location };
}

/** Writers choose the size of a page, so usual ones are read under any memory budget. */
const USUAL_BLOCK_BYTES = 32 * 1024 * 1024;

/** Refuses a page or buffer, which can only be unpacked whole, that the budget has no room for. */
export function checkBlockSize({ name }: TableFile, bytes: number, needs: ReadNeeds): void {
  const limit = Math.max(needs.bufferBytes, USUAL_BLOCK_BYTES);
  if (bytes <= limit) return;
  const problem = `a block of ${formatBytes(bytes)} is larger than the limit of ${formatBytes(limit)}`;
  throw new PairmillError("LIMIT_EXCEEDED", `${showLocation(name)}: ${problem}`, {
    hint: bufferHint(needs, "write the file with smaller pages or batches"),
  });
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
