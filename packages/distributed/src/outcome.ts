// What one machine tells another of its work. It comes from outside, so it is checked on arrival.
import { PairmillError } from "@pairmill/core";
import { type PackedError, packError } from "@pairmill/core/internal";
import type { Span } from "@pairmill/stream/internal";
import { isObject } from "@pairmill/stream/internal";

export interface Outcome {
  /** Names the machine in messages and traces. */
  node: string;
  /** The bytes of text that it counted, as against those that it found counted. */
  freshBytes: number;
  spans: Span[];
}

export type Failure = Pick<PackedError, "code" | "message" | "hint">;

export function parseObject(json: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(json);
    return isObject(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

export function isOutcome(value: unknown): value is Outcome {
  const isSpan = (span: unknown): boolean =>
    isObject(span) && Number.isFinite(span.startMs) && Number.isFinite(span.endMs);
  if (!isObject(value) || typeof value.node !== "string") return false;
  return (
    Number.isFinite(value.freshBytes) && Array.isArray(value.spans) && value.spans.every(isSpan)
  );
}

export function failureOf(error: unknown): Failure {
  const { code, message, hint } = packError(error);
  return { code, message, hint };
}

/** Another machine's failure as this run's, with its code and hint. */
export function errorOf({ code, message, hint }: Failure, where: string): PairmillError {
  // The flags were fine here, so it is not a matter of usage.
  return new PairmillError(code === "INVALID_OPTION" ? "MISMATCH" : code, `${where}: ${message}`, {
    hint,
  });
}
