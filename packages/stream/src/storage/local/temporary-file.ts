import { hostname } from "node:os";
import { nameOf } from "../location.ts";
import type { StoredFile } from "../storage.ts";
import { systemCode } from "./system-error.ts";

const TEMPORARY_NAME = /^\.pairmill-([\w.-]*)-(\d+)-[0-9a-f]{8}\.tmp$/;
const DAY_MS = 24 * 60 * 60 * 1000;

function thisHost(): string {
  return hostname()
    .replace(/[^\w.-]/g, "_")
    .slice(0, 100);
}

/** A unique hidden name that holds the host and the process id of its writer. */
export function temporaryName(): string {
  return `.pairmill-${thisHost()}-${process.pid}-${crypto.randomUUID().slice(0, 8)}.tmp`;
}

export function isTemporary(location: string): boolean {
  return TEMPORARY_NAME.test(nameOf(location));
}

/**
 * Whether this is a temporary file that nobody will finish. A process on another host cannot be
 * checked, and process ids are reused, so a file that is a day old also counts as abandoned.
 */
export function isAbandoned(file: Pick<StoredFile, "location" | "modifiedMs">): boolean {
  const match = TEMPORARY_NAME.exec(nameOf(file.location));
  if (!match) return false;
  if (Date.now() - file.modifiedMs > DAY_MS) return true;
  return match[1] === thisHost() && !isRunning(Number(match[2]));
}

function isRunning(pid: number): boolean {
  try {
    // Signal 0 is never delivered: it only checks that the process exists.
    return process.kill(pid, 0);
  } catch (error) {
    return systemCode(error) !== "ESRCH";
  }
}
