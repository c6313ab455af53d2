import type { Option } from "@pairmill/stream/options";
import { respell } from "../output/respell.ts";
import { valueWord } from "./values.ts";

/** An option as the command line has it. One that is not given is not passed to the library. */
export interface Flag extends Option {
  name: string;
  short?: string;
  /** Whether its values are gathered into a list. */
  repeats: boolean;
}

/** Flags that are listed together, keyed by the library's names for their options. */
export interface FlagGroup<Name extends string = string> {
  title: string;
  flags: Record<Name, Flag>;
}

const SHORT_FLAGS: Record<string, string | undefined> = { output: "-o", quiet: "-q" };

export function flagGroup<Name extends string>(
  title: string,
  table: Record<Name, Option>,
): FlagGroup<Name> {
  const flags: Record<string, Flag> = {};
  for (const [key, option] of Object.entries<Option>(table)) {
    const kebabCase = key.replace(/[A-Z]/g, "-$&").toLowerCase();
    flags[key] = {
      ...option,
      name: option.flag ?? `--${option.isOn ? "no-" : ""}${kebabCase}`,
      help: `${option.isOn ? "do not " : ""}${option.help}`,
      short: SHORT_FLAGS[key],
      repeats: [option.schema.type].flat().includes("array"),
    };
  }
  const group = { title, flags };
  for (const flag of Object.values(flags)) {
    flag.help = respell(flag.help, [group]);
    flag.defaultText =
      flag.default === undefined
        ? flag.defaultText && respell(flag.defaultText, [group])
        : valueWord(flag, flag.default);
  }
  return group;
}

/** Such as `-o, --output <DIR>`. */
export function flagSyntax({ name, short, kind, label }: Flag): string {
  return `${short ? `${short}, ` : ""}${name}${kind === "switch" ? "" : ` <${label}>`}`;
}

export function describeFlag(flag: Flag): string {
  const choices = flag.schema.enum ? `: ${flag.schema.enum.join(", ")}` : "";
  const notes = [
    flag.isRequired && "required",
    flag.repeats && "repeats",
    flag.defaultText && `default: ${flag.defaultText}`,
  ].filter(Boolean);
  return `${flag.help}${choices}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}
