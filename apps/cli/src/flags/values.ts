import { PairmillError } from "@pairmill/core";

/** How a flag's text becomes an option. Whether the option is in range is for the library to say. */
export interface Value<T> {
  /** Stands for the value in the help. */
  label: string;
  choices?: readonly string[];
  parse(text: string, flag: string): T;
}

const DECIMAL = /^-?(\d+(_\d+)*\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const SIZE = /^(\d+\.?\d*|\.\d+) ?(?:([kmgt])(i?))?(b?)$/i;

export function text(label: string): Value<string> {
  return { label, parse: (given) => given };
}

/** The library refuses what is not among the choices, and lists them. */
export function choice<const T extends string>(label: string, choices: readonly T[]): Value<T> {
  return { label, choices, parse: (given) => given as T };
}

export function number(label: string): Value<number> {
  return {
    label,
    parse(given, flag) {
      if (DECIMAL.test(given)) return Number(given.replaceAll("_", ""));
      throw refusal(flag, given, "give a number in plain digits");
    },
  };
}

/** `2GB` is decimal; `2GiB` is binary, and so is `2G`, as for Slurm and Docker. */
export const size: Value<number> = {
  label: "SIZE",
  parse(given, flag) {
    const match = SIZE.exec(given);
    if (!match) throw refusal(flag, given, "give a size such as 512MiB or 2GB");
    const [, amount, prefix, binary, byte] = match;
    const power = prefix ? "kmgt".indexOf(prefix.toLowerCase()) + 1 : 0;
    return Math.round(Number(amount) * (byte && !binary ? 1000 : 1024) ** power);
  },
};

function refusal(flag: string, given: string, hint: string): PairmillError {
  return new PairmillError("INVALID_OPTION", `${flag} cannot be ${JSON.stringify(given)}`, {
    hint,
  });
}
