import { PairmillError } from "@pairmill/core";
import { showLocation } from "./location.ts";

export function changedFile(
  location: string,
  how: "changed" | "grew" | "shrank" = "changed",
): PairmillError {
  return new PairmillError("READ_FAILED", `${showLocation(location)} ${how} while it was read`, {
    hint: "run again when nothing is writing to it",
  });
}
