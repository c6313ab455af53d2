// The result that one machine sends to another. It is untrusted, so it is checked on arrival.
import { PairmillError } from "@pairmill/core";
import { type PackedError, packError } from "@pairmill/core/internal";
import type { Span } from "@pairmill/stream/internal";

export interface Outcome {
  /** Names the machine in messages and traces. */
  node: string;
  /** The bytes of text that it counted, without those that it reused. */
  freshBytes: number;
  spans: Span[];
}

export type Failure = Pick<PackedError, "code" | "message" | "hint">;

/** Text that is not a JSON object gives an object with no members. */
export function parseObject(json: string): Record<string, unknown> {
  try {
    return Object(JSON.parse(json));
  } catch {
    return {};
  }
}

export function isOutcome(value: unknown): value is Outcome {
  const { node, freshBytes, spans }: Record<string, unknown> = Object(value);
  if (typeof node !== "string" || !Number.isFinite(freshBytes) || !Array.isArray(spans))
    return false;
  return spans.every((span) => Number.isFinite(span?.startMs) && Number.isFinite(span?.endMs));
}

export function failureOf(error: unknown): Failure {
  const { code, message, hint } = packError(error);
  return { code, message, hint };
}

/** Another machine's failure as this run's, with its code and hint. */
export function errorOf({ code, message, hint }: Failure, where: string): PairmillError {
  // This machine's own options were valid, so it is not a usage error.
  return new PairmillError(code === "INVALID_OPTION" ? "MISMATCH" : code, `${where}: ${message}`, {
    hint,
  });
}
