import { PairmillError } from "@pairmill/core";

/** `place` is ready to be shown. */
export function corruptFile(place: string, problem: string, cause?: unknown): PairmillError {
  return new PairmillError("CORRUPT_FILE", `${place}: ${problem}`, {
    hint: "download or write the file again; --on-error does not excuse a damaged file",
    cause,
  });
}
