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

/** `place` is where a file could not be understood. Pairmill's own errors pass through. */
export function asDamage(place: string, format: string, cause: unknown): PairmillError {
  if (cause instanceof PairmillError) return cause;
  const reason = messageOf(cause)
    .slice(0, 200)
    .replace(/\p{Cc}/gu, "\uFFFD");
  return corruptFile(place, `the ${format} file is truncated or damaged (${reason})`, cause);
}
