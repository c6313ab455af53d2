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
