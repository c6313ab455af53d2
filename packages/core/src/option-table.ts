// An option is declared once. Its check, flag, help, recipe parameter and schema all come from that.
import { invalidValue, oneOf, rangeOf, wholeNumber } from "./option.ts";

export interface Option<T = unknown> {
  /** A phrase with no capital or full stop. It names other options as a message does. */
  help: string;
  /** How a command line writes the value. A recipe's paths start at its folder. */
  kind: "text" | "path" | "number" | "size" | "switch";
  /** Stands for the value in the help. */
  label: string;
  /** Completes "give …" in a hint. */
  expected: string;
  /** JSON Schema, for recipes. */
  schema: { type?: string | string[]; enum?: readonly string[]; [keyword: string]: unknown };
  /** The value to use, or undefined to refuse it. It may throw a better error of its own. */
  check(value: T, name: string): T | undefined;
  default?: T;
  /** For the help, when the code that uses the option chooses the default. */
  defaultText?: string;
  isRequired?: boolean;
  /** For a switch that is on unless it is set to false. Its flag is `--no-NAME`. */
  isOn?: true;
  /** Only if the flag is not the option's name in kebab case. */
  flag?: `--${string}`;
}

/** One declaration for each member. The second `check` makes its type match exactly. */
export type OptionTable<Options> = {
  [Name in keyof Options]-?: Option<NonNullable<Options[Name]>> & {
    check: (value: NonNullable<Options[Name]>, name: string) => unknown;
  };
};

export type Checked<Table extends Record<string, Option>> = {
  [Name in keyof Table]:
    | NonNullable<ReturnType<Table[Name]["check"]>>
    | (Table[Name] extends { default: unknown } | { isRequired: true } ? never : null);
};

/** The table's options, checked. One that is unset is its default, or else null. */
export function checkOptions<Table extends Record<string, Option>>(
  table: Table,
  options: { [Name in keyof Table]?: unknown },
): Checked<Table> {
  const entries = Object.entries(table).map(([name, declared]) => {
    const given = options[name] ?? declared.default;
    const value = given === undefined && !declared.isRequired ? null : declared.check(given, name);
    if (value === undefined) throw invalidValue(name, given, `give ${declared.expected}`);
    return [name, value];
  });
  return Object.fromEntries(entries);
}

const isText = (value: unknown): value is string => typeof value === "string";

/** The usual declarations. Spread one to add a default, or to replace a part. */
export const option = {
  text: (help: string, label = "TEXT"): Option<string> => ({
    help,
    label,
    kind: "text",
    expected: "text",
    schema: { type: "string" },
    check: (value) => (isText(value) ? value : undefined),
  }),
  /** Text that is not blank. */
  name: (help: string, label = "NAME"): Option<string> => ({
    ...option.text(help, label),
    expected: "text that is not blank",
    check: (value) => (isText(value) && value.trim() ? value.toWellFormed() : undefined),
  }),
  path: (help: string, label = "PATH"): Option<string> => ({
    ...option.text(help, label),
    kind: "path",
    expected: "a path",
    schema: { type: "string", minLength: 1 },
  }),
  list: (help: string, label = "TEXT"): Option<readonly string[]> => ({
    help,
    label,
    kind: "text",
    expected: "a list of texts",
    schema: { type: "array", items: { type: "string" } },
    check: (value) => (Array.isArray(value) && value.every(isText) ? value : undefined),
  }),
  oneOrMore: (help: string, label = "TEXT"): Option<string | readonly string[]> => ({
    help,
    label,
    kind: "text",
    expected: "text, or a list of texts",
    schema: { type: ["string", "array"], items: { type: "string" } },
    check: (value) => ([value].flat().every(isText) ? value : undefined),
  }),
  choice: <const T extends string>(
    help: string,
    choices: readonly T[],
    label = "NAME",
  ): Option<NoInfer<T>> => ({
    help,
    label,
    kind: "text",
    expected: `one of ${choices.join(", ")}`,
    schema: { enum: choices },
    check: (value, name) => oneOf(name, value, choices),
  }),
  integer: (help: string, minimum: number, maximum?: number): Option<number> => ({
    help,
    label: "N",
    kind: "number",
    expected: rangeOf(minimum, maximum),
    schema: { type: "integer", minimum, ...(maximum !== undefined && { maximum }) },
    check: (value, name) => wholeNumber(name, value, minimum, maximum),
  }),
  /** In bytes. */
  size: (help: string, minimum: number, maximum?: number): Option<number> => ({
    ...option.integer(help, minimum, maximum),
    kind: "size",
    label: "SIZE",
  }),
  positive: (help: string, label: string, maximum?: number): Option<number> => ({
    help,
    label,
    kind: "number",
    expected: `a number above 0${maximum ? ` and up to ${maximum}` : ""}`,
    schema: { type: "number", exclusiveMinimum: 0, ...(maximum && { maximum }) },
    check: (value) =>
      typeof value === "number" && value > 0 && value <= (maximum ?? value) ? value : undefined,
  }),
  switch: (help: string): Option<boolean> => ({
    help,
    label: "",
    kind: "switch",
    expected: "true or false",
    schema: { type: "boolean" },
    check: Boolean,
  }),
  switchedOn: (help: string): Option<boolean> => ({ ...option.switch(help), isOn: true }),
};
