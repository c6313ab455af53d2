import { seeded } from "../../../core/test/twin/seeded.ts";

/** Seeded lines of made-up words, common and rare, in several scripts. */
export function madeUpText(lines, seed = 1) {
  const draw = seeded(seed);
  const next = () => draw() / 2147483647;
  const syllables = ["ka", "to", "Mi", "re", "ш", "é", "中", "n", "7", "st"];
  const word = () =>
    [...String(Math.floor(10 ** (7 * next())))].map((digit) => syllables[digit]).join("");
  return Array.from(
    { length: lines },
    () => `${Array.from({ length: 8 }, word).join(" ")}.\n`,
  ).join("");
}

const MiB = 2 ** 20;
/** What a test makes the process say that it holds. A real reading includes earlier tests' garbage. */
export const IN_USE_BYTES = 100 * MiB;
/** Little more than any run needs: room for 10 million cells at once, or 5 million in a pass. */
export const TIGHT = { memory: IN_USE_BYTES + 86 * MiB, threads: 2, shardSize: 2 * MiB };

/** Seeded words that never repeat, in which some letters are commoner than others. */
export function distinctWords(bytes = 11_500_000) {
  const draw = seeded();
  const letters = Buffer.alloc(bytes);
  for (let i = 0; i < bytes; i++) {
    letters[i] = i % 25 === 24 ? 0x20 : 0x61 + 26 * (draw() / 2147483647) ** 2;
  }
  return letters.toString();
}
