import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../location.ts";

type Explanation = [problem: string, hint: string];

const DENIED: Explanation = ["permission denied", "check its permissions and those of its folder"];
const NOT_A_FOLDER: Explanation = ["part of its path is a file, not a folder", "check the path"];

const EXPLANATIONS: Record<string, Explanation | undefined> = {
  EACCES: DENIED,
  EPERM: DENIED,
  ENOTDIR: NOT_A_FOLDER,
  EEXIST: NOT_A_FOLDER,
  ENOENT: ["no such file or folder", "check the path"],
  EISDIR: ["it is a folder", "name a file"],
  ELOOP: ["its symbolic links form a loop", "repair the links"],
  ENAMETOOLONG: ["the name is too long", "choose a shorter one"],
  ENOSPC: ["the disk is full", "free some space, or write to another disk"],
  EDQUOT: ["the disk quota is used up", "free some space, or write to another disk"],
  EFBIG: ["the file is larger than is allowed", "check `ulimit -f`, or write to another disk"],
  EROFS: ["the file system is read-only", "write somewhere else"],
  EMFILE: ["too many files are open", "raise the limit with `ulimit -n`"],
};

export function systemCode(error: unknown): string | undefined {
  return (error as NodeJS.ErrnoException | undefined)?.code;
}

/** Turns a failed system call into an error that names the cause and the remedy. */
export function systemError(
  action: "read" | "write" | "delete",
  location: string,
  cause: unknown,
): PairmillError {
  const system = systemCode(cause) ?? "";
  const [problem, hint] = EXPLANATIONS[system] ?? [messageOf(cause)];
  const readCode = system === "ENOENT" ? "INPUT_NOT_FOUND" : "READ_FAILED";
  const message = `cannot ${action} ${showLocation(location)}: ${problem}`;
  return new PairmillError(action === "read" ? readCode : "WRITE_FAILED", message, { hint, cause });
}
