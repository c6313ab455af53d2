import type { Value } from "./values.ts";

/** One flag, as data: the parser and the help are both made from it. */
export interface Flag<T = unknown> {
  name: `--${string}`;
  short?: `-${string}`;
  /** What follows the flag. A flag without one sets its option to true. */
  value?: Value<T>;
  /** Whether its values are gathered into a list. */
  repeats?: boolean;
  isRequired?: boolean;
  help: string;
  /** For the reader only: a flag that is not given is not passed, and the library decides. */
  default?: string;
}

/** Flags that are listed together, keyed by the library's names for their options. */
export interface FlagGroup<Options = Record<string, unknown>> {
  title: string;
  flags: { [Key in keyof Options]-?: Flag<ElementOf<NonNullable<Options[Key]>>> };
}

type ElementOf<T> = T extends readonly (infer Element)[] ? Element : T;

/** Such as `-o, --output <DIR>`. */
export function flagSyntax({ name, short, value }: Flag): string {
  return `${short ? `${short}, ` : ""}${name}${value ? ` <${value.label}>` : ""}`;
}

export function describeFlag(flag: Flag): string {
  const choices = flag.value?.choices ? `: ${flag.value.choices.join(", ")}` : "";
  const notes = [
    flag.isRequired && "required",
    flag.repeats && "repeats",
    flag.default && `default: ${flag.default}`,
  ].filter(Boolean);
  return `${flag.help}${choices}${notes.length > 0 ? ` (${notes.join("; ")})` : ""}`;
}
