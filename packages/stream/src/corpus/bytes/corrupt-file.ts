import { PairmillError } from "@pairmill/core";

export const DAMAGE_HINT =
  "download or write the file again; `onError` does not skip a damaged file";

/** `place` is ready to be shown. */
export function corruptFile(place: string, problem: string, cause?: unknown): PairmillError {
  return new PairmillError("CORRUPT_FILE", `${place}: ${problem}`, { hint: DAMAGE_HINT, cause });
}
