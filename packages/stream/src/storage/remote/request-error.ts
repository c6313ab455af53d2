import { PairmillError } from "@pairmill/core";
import { showLocation } from "../location.ts";

interface Details {
  /** Default: by the status. */
  isRetryable?: boolean;
  /** How long the server asked to be left alone. */
  retryAfterMs?: number;
  hint?: string;
}

/** A request that failed. It keeps only a code, as a server's own words may quote credentials. */
export class RequestError extends Error {
  /** The HTTP status, or 0 if no whole response came. */
  readonly status: number;
  readonly code: string;
  readonly isRetryable: boolean;
  readonly retryAfterMs: number | undefined;
  readonly hint: string | undefined;

  constructor(status: number, code: string | undefined, details: Details = {}) {
    const shown = code !== undefined && /^[\w ]{1,60}$/.test(code) ? code : "";
    super(status === 0 ? `no answer (${shown})` : `the server said ${status} ${shown}`.trim());
    this.status = status;
    this.code = shown;
    this.isRetryable = details.isRetryable ?? isTemporary(status, shown);
    this.retryAfterMs = details.retryAfterMs;
    this.hint = details.hint;
  }
}

function isTemporary(status: number, code: string): boolean {
  if (status === 0) return !/CERT|SSL|TLS|EPROTO|SIGNATURE/.test(code);
  return status === 408 || status === 429 || (status >= 500 && status !== 501);
}

export function hasStatus(error: unknown, ...statuses: number[]): boolean {
  return error instanceof RequestError && statuses.includes(error.status);
}

/** Turns a failed request into an error for the user. Any other error is returned as it is. */
export function explain(
  action: "read" | "write" | "delete",
  location: string,
  cause: unknown,
  hintFor: (error: RequestError) => string,
): unknown {
  if (!(cause instanceof RequestError)) return cause;
  const readCode = cause.status === 404 ? "INPUT_NOT_FOUND" : "READ_FAILED";
  const message = `cannot ${action} ${showLocation(location)}: ${cause.message}`;
  const hint = cause.hint ?? hintFor(cause);
  return new PairmillError(action === "read" ? readCode : "WRITE_FAILED", message, { hint, cause });
}
