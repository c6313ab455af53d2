import { wholeNumber } from "@pairmill/core/internal";
import { explain, RequestError } from "../remote/request-error.ts";
import type { Retrying } from "../remote/retry.ts";
import type { Identity } from "./identity.ts";

const DEFAULT_ATTEMPTS = 8;

/** These come with a status of 400, which otherwise means that trying again is useless. */
const RETRYABLE_CODES = ["RequestTimeout", "BadDigest", "IncompleteBody"];
/** Finishing an upload can fail after a status of 200. Only these would fail so again. */
const FINAL_CODES = ["InvalidPart", "InvalidPartOrder", "EntityTooSmall", "AccessDenied"];
const CHECK_KEYS =
  "check AWS_ACCESS_KEY_ID, AWS_SECRET_ACCESS_KEY and AWS_SESSION_TOKEN, or the profile";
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

export function retrying(signal?: AbortSignal): Retrying {
  const asked = Number(process.env.AWS_MAX_ATTEMPTS || DEFAULT_ATTEMPTS);
  const attempts = wholeNumber("AWS_MAX_ATTEMPTS", asked, 1);
  return { maxAttempts: () => attempts, signal };
}

/** The error for a response with this status and code. */
export function s3Error(
  status: number,
  code = "",
  { identity, retryAfterMs }: { identity?: Identity; retryAfterMs?: number } = {},
): RequestError {
  let isRetryable: boolean | undefined = RETRYABLE_CODES.includes(code) || undefined;
  if (status === 200) isRetryable = ![...FINAL_CODES, "NoSuchUpload"].includes(code);
  const isDenied = identity && (status === 401 || status === 403);
  const hint = HINTS.get(code) ?? (isDenied ? deniedHint(identity) : undefined);
  return new RequestError(status, code, { isRetryable, retryAfterMs, hint });
}

function deniedHint({ credentials, remedy }: Identity): string {
  if (!credentials) {
    return `no credentials were found: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or ${remedy}`;
  }
  return "check what these credentials may do (a folder needs s3:ListBucket); set AWS_REQUEST_PAYER=requester for a Requester Pays bucket, or AWS_NO_SIGN_REQUEST=true for a public one";
}

export function explainS3(
  action: "read" | "write" | "delete",
  location: string,
  cause: unknown,
): unknown {
  return explain(action, location, cause, ({ isRetryable }) =>
    isRetryable ? `${CHECK_SERVER}; a higher AWS_MAX_ATTEMPTS waits longer` : CHECK_SERVER,
  );
}
