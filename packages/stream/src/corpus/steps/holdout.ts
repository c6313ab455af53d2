import { createHash } from "node:crypto";
import { crc32 } from "node:zlib";
import { type Apply, keepIf, startOf } from "./documents.ts";
import { mix } from "./sample.ts";
import type { StepOf } from "./step.ts";

/**
 * A document's side follows from the seed and its text alone, so copies stay together in any file
 * or format. What a seed sets aside is part of the output, so this function may never change.
 */
export function holdout({ fraction, seed, side }: StepOf<"holdout">): Apply {
  const key = createHash("sha256").update(`holdout\n${seed}`).digest();
  const [keyA, keyB] = [key.readInt32LE(0), key.readInt32LE(4)];
  return keepIf((documents, index) => {
    const text = documents.bytes.subarray(startOf(documents, index), documents.ends[index]);
    // A CRC is fast but linear, so it is mixed before it is compared.
    const hash = mix(mix(crc32(text) ^ keyA) + keyB) >>> 0;
    const isHeld = hash / 2 ** 32 < fraction;
    return isHeld === (side === "held");
  });
}
