/** What went wrong, for programs to act on. Codes may be added, but never change their meaning. */
export type ErrorCode =
  /** An option or argument is wrong, or two of them conflict. */
  | "INVALID_OPTION"
  /** An input does not exist, or matches no file. */
  | "INPUT_NOT_FOUND"
  /** The inputs hold no text. */
  | "EMPTY_INPUT"
  /** Bytes are not text in the expected encoding. */
  | "INVALID_TEXT"
  /** A record cannot be parsed. */
  | "INVALID_RECORD"
  /** A field, column, table, subset or split is missing or ambiguous. */
  | "UNKNOWN_FIELD"
  /** A file is truncated or damaged. */
  | "CORRUPT_FILE"
  /** A tokenizer file is malformed. */
  | "INVALID_TOKENIZER"
  /** An id is not in the vocabulary. */
  | "INVALID_ID"
  /** Something valid that Pairmill cannot reproduce exactly. */
  | "UNSUPPORTED"
  /** Things that must agree do not: settings, corpora, or the text that counts cover. */
  | "MISMATCH"
  /** A documented limit was passed. */
  | "LIMIT_EXCEEDED"
  /** The work does not fit the memory budget. */
  | "OUT_OF_MEMORY"
  /** The system or a server refused a read. */
  | "READ_FAILED"
  /** The system or a server refused a write. */
  | "WRITE_FAILED"
  /** An optional package is needed and not installed. */
  | "MISSING_DEPENDENCY"
  /** Another machine did not answer in time. */
  | "TIMEOUT"
  /** The user's own module failed. */
  | "USER_CODE"
  /** A fault in Pairmill. */
  | "INTERNAL";

/**
 * The one error class of every Pairmill package. The message names the problem and its place.
 *
 * @example
 * ```ts
 * try {
 *   tokenizer.decode(ids);
 * } catch (error) {
 *   if (!(error instanceof PairmillError && error.code === "INVALID_ID")) throw error;
 *   console.error(error.message, error.hint);
 * }
 * ```
 */
export class PairmillError extends Error {
  override readonly name = "PairmillError";
  /** What went wrong. */
  readonly code: ErrorCode;
  /** The way out, where there is one. */
  readonly hint: string | undefined;
  /** @internal The option at fault, as the library spells it. */
  declare option?: string;
  /** @internal A finer code, for a failure that Pairmill itself can recover from. */
  declare reason?: "vanished";
  /** @internal The memory that a reader would have to hold to get past this. */
  declare heldBytes?: number;

  constructor(code: ErrorCode, message: string, options: { hint?: string; cause?: unknown } = {}) {
    super(message, options.cause === undefined ? undefined : { cause: options.cause });
    this.code = code;
    this.hint = options.hint;
  }

  /** @internal A project may hold two copies of this package, and `instanceof` accepts both. */
  static override [Symbol.hasInstance](value: unknown): boolean {
    const isAnyCopy = value instanceof Error && value.name === "PairmillError";
    // biome-ignore lint/complexity/noThisInStatic: A subclass inherits this, and must match only its own.
    return (isAnyCopy && this === PairmillError) || super[Symbol.hasInstance](value);
  }
}

/** An error as JSON, for the trip from another thread or machine. */
export interface PackedError {
  code: ErrorCode;
  message: string;
  hint?: string;
  reason?: PairmillError["reason"];
  heldBytes?: number;
  stack?: string;
  cause?: string;
}

/** A kernel that cannot grow its memory traps with `unreachable`. */
const ALLOCATION_FAILURE = /^unreachable$|allocation failed|out of memory/i;

export function packError(error: unknown): PackedError {
  if (error instanceof PairmillError) {
    const { code, message, hint, reason, heldBytes, stack } = error;
    const cause = error.cause === undefined ? undefined : messageOf(error.cause);
    return { code, message, hint, reason, heldBytes, stack, cause };
  }
  const stack = error instanceof Error ? error.stack : undefined;
  const message = messageOf(error);
  if (!ALLOCATION_FAILURE.test(message)) return { code: "INTERNAL", message, stack };
  const hint = "pass a lower `memory`, or fewer `threads`";
  return { code: "OUT_OF_MEMORY", message: "the system refused more memory", hint, cause: message };
}

export function unpackError(packed: PackedError): PairmillError {
  const { code, message, hint, reason, heldBytes, stack, cause } = packed;
  const error = new PairmillError(code, message, { hint, cause: cause && new Error(cause) });
  if (reason) error.reason = reason;
  if (heldBytes) error.heldBytes = heldBytes;
  if (stack) error.stack = stack;
  return error;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
