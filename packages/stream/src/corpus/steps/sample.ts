import { createHash } from "node:crypto";
import { type Apply, type Documents, keepIf } from "./documents.ts";
import type { StepOf } from "./step.ts";

export function sample({ fraction, seed }: StepOf<"sample">): Apply {
  const drawOf = draws(seed);
  return keepIf((documents, index) => drawOf(documents, index) < fraction);
}

/**
 * Gives each document a number in [0, 1), from the seed, its file's path and its place alone. What
 * a seed picks is part of the output, so this function may never change.
 */
export function draws(seed: number): (documents: Documents, index: number) => number {
  let path: string | undefined;
  let [keyA, keyB] = [0, 0];
  return ({ file, places, parts }, index) => {
    if (file.path !== path) {
      path = file.path;
      const key = createHash("sha256").update(`${seed}\n${path}`).digest();
      [keyA, keyB] = [key.readInt32LE(0), key.readInt32LE(4)];
    }
    const place = places[index];
    const low = mix(keyA ^ place);
    const high = mix(keyB ^ (place / 2 ** 32) ^ mix(parts.length > 0 ? parts[index] : 0));
    const first = mix(low + high);
    return ((first >>> 0) + (mix(first ^ high) >>> 12) / 2 ** 20) / 2 ** 32;
  };
}

/** MurmurHash3's finalizer. */
export function mix(value: number): number {
  const a = Math.imul(value ^ (value >>> 16), 0x85ebca6b);
  const b = Math.imul(a ^ (a >>> 13), 0xc2b2ae35);
  return b ^ (b >>> 16);
}
