import { setTimeout } from "node:timers/promises";
import { PairmillError } from "@pairmill/core";
import { wholeNumber } from "@pairmill/core/internal";
import { showLocation } from "../location.ts";
import { credentials } from "./address.ts";

const DEFAULT_ATTEMPTS = 8;
const FIRST_WAIT_MS = 100;
const LONGEST_WAIT_MS = 20_000;

const PASSING_CODES = [
  "RequestTimeout",
  "InternalError",
  "SlowDown",
  "BadDigest",
  "IncompleteBody",
];
const CHECK_KEYS = "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN";
const CHECK_SERVER = "check the network, AWS_ENDPOINT_URL and AWS_REGION";

const HINTS = new Map([
  ["NoSuchBucket", "check the bucket's name, and AWS_ENDPOINT_URL"],
  ["NoSuchKey", "check the key"],
  ["InvalidAccessKeyId", CHECK_KEYS],
  ["SignatureDoesNotMatch", CHECK_KEYS],
  ["InvalidToken", CHECK_KEYS],
  ["ExpiredToken", "renew the credentials, and run again to resume"],
  ["RequestTimeTooSkewed", "set this machine's clock"],
  ["InvalidObjectState", "restore the object from its archive tier"],
]);

/** A request that failed. It keeps only a code, as a server's own words may quote credentials. */
export class Fault extends Error {
  /** The HTTP status, or 0 if no whole answer came. */
  readonly status: number;
  readonly code: string;

  constructor(status: number, code: string | undefined) {
    const shown = code !== undefined && /^[\w ]{1,60}$/.test(code) ? code : "";
    super(status === 0 ? `no answer (${shown})` : `the server said ${status} ${shown}`.trim());
    this.status = status;
    this.code = shown;
  }

  /** Whether the same request may succeed later. */
  get isPassing(): boolean {
    const { status, code } = this;
    if (status === 0) return !/CERT|SSL|TLS|EPROTO|SIGNATURE/.test(code);
    if (status === 408 || status === 429 || PASSING_CODES.includes(code)) return true;
    return status >= 500 && status !== 501;
  }
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof Fault && statuses.includes(error.status);
}

/** Waits before another try, or throws if there should be none. `failures` counts this one. */
export async function backOff(
  error: unknown,
  failures: number,
  signal?: AbortSignal,
): Promise<void> {
  signal?.throwIfAborted();
  const asked = Number(process.env.AWS_MAX_ATTEMPTS || DEFAULT_ATTEMPTS);
  const attempts = wholeNumber("AWS_MAX_ATTEMPTS", asked, 1);
  if (!(error instanceof Fault && error.isPassing) || failures >= attempts) throw error;
  const waitMs = Math.min(LONGEST_WAIT_MS, FIRST_WAIT_MS * 2 ** (failures - 1));
  // Jitter keeps the threads and ranks that failed together from coming back together.
  await setTimeout(waitMs * (0.5 + Math.random() / 2), undefined, { signal }).catch(() => {});
  signal?.throwIfAborted();
}

/** A fault in a user's words. Any other error is the caller's own, and is returned as it is. */
export function explain(
  action: "read" | "write" | "delete",
  location: string,
  cause: unknown,
): unknown {
  if (!(cause instanceof Fault)) return cause;
  const readCode = cause.status === 404 ? "INPUT_NOT_FOUND" : "READ_FAILED";
  const message = `cannot ${action} ${showLocation(location)}: ${cause.message}`;
  const hint = HINTS.get(cause.code) ?? hintFor(cause);
  return new PairmillError(action === "read" ? readCode : "WRITE_FAILED", message, { hint, cause });
}

function hintFor({ status, isPassing }: Fault): string {
  if (status === 401 || status === 403) {
    return credentials()
      ? "check what these credentials may do; for a public bucket, unset them"
      : "set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY; `aws configure export-credentials --format env` prints those of a profile";
  }
  return isPassing ? `${CHECK_SERVER}; a higher AWS_MAX_ATTEMPTS waits longer` : CHECK_SERVER;
}
