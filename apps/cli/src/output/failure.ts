import { type ErrorCode, PairmillError } from "@pairmill/core";

export interface Failure {
  code: ErrorCode;
  message: string;
  hint?: string;
}

/** A user's mistake gets no stack trace; a fault of ours does. */
export function describeFailure(error: unknown): Failure {
  if (error instanceof PairmillError && error.code !== "INTERNAL") {
    return { code: error.code, message: error.message, hint: error.hint };
  }
  return {
    code: "INTERNAL",
    message: (error instanceof Error && error.stack) || String(error),
    hint: "this is a fault in Pairmill; please report it with the lines above",
  };
}
