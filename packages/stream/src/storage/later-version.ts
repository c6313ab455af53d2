import { PairmillError } from "@pairmill/core";

/** For a file that a later Pairmill wrote. `subject` is such as `a.counts is a counts file`. */
export function laterVersion(subject: string, version: number, latest: number): PairmillError {
  const message = `${subject} of version ${version}, and this Pairmill reads up to ${latest}`;
  return new PairmillError("UNSUPPORTED", message, { hint: "upgrade Pairmill" });
}
