// A flag's text as an option's value, and back. Whether a value is in range is for the library to say.
import { PairmillError } from "@pairmill/core";
import { shellWord } from "../output/text.ts";
import type { Flag } from "./flag.ts";

const DECIMAL = /^-?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const SIZE = /^(\d+\.?\d*|\.\d+) ?(?:([kmgt])(i?))?(b?)$/i;

export function parseValue(flag: Flag, text: string): string | number | boolean {
  switch (flag.kind) {
    case "switch":
      return !flag.isOn;
    case "number":
      if (!DECIMAL.test(text)) throw invalidText(flag, text, "give a number in plain digits");
      return Number(text.replaceAll("_", ""));
    case "size":
      return parseSize(flag, text);
    default:
      return text;
  }
}

/** What to type in a shell. A size of over five digits gets the largest unit that is exact. */
export function valueWord({ kind }: Flag, value: unknown): string {
  const bytes = kind === "size" ? Number(value) : 0;
  const power = [4, 3, 2, 1].find((each) => bytes >= 1e5 && bytes % 1024 ** each === 0);
  return power ? `${bytes / 1024 ** power}${"KMGT"[power - 1]}iB` : shellWord(String(value));
}

/** `2GB` is decimal; `2GiB` is binary, and so is `2G`, as for Slurm and Docker. */
function parseSize(flag: Flag, text: string): number {
  const match = SIZE.exec(text);
  if (!match) throw invalidText(flag, text, "give a size such as 512MiB or 2GB");
  const [, amount, prefix, binary, byte] = match;
  const power = prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0;
  return Math.round(Number(amount) * (byte && !binary ? 1000 : 1024) ** power);
}

function invalidText({ name }: Flag, text: string, hint: string): PairmillError {
  return new PairmillError("INVALID_OPTION", `${name} cannot be ${JSON.stringify(text)}`, { hint });
}
