// Hugging Face's answers, as recorded by apps/bench/pairmill_bench/text_fixtures.py.
import { createHash } from "node:crypto";

export { default as recorded } from "../fixtures/text-rules.json" with { type: "json" };

export function digest(text: string): string {
  return createHash("sha256").update(text).digest("hex").slice(0, 16);
}

/** Every code point but the surrogates, in order. */
export function everyChar(): string[] {
  return Array.from({ length: 0x110000 - 0x800 }, (_, i) =>
    String.fromCodePoint(i < 0xd800 ? i : i + 0x800),
  );
}
