import type { FlagGroup } from "../flags/flag.ts";
import type { Reporter } from "../output/reporter.ts";

/** One command, as data. `run` imports its libraries itself, so that no command loads another's. */
export interface Command<Options = object> {
  name: string;
  /** One line, without a full stop. */
  summary: string;
  details: string;
  /** The help of each operand, by its syntax: `<REQUIRED>`, `[OPTIONAL]` or `<MANY...>`. */
  operands: Record<string, string>;
  /** The options that most people need, which the help lists before all the groups. */
  common?: readonly string[];
  groups: readonly FlagGroup[];
  /** The first one is shown in the program's own help too. */
  examples: readonly (readonly [purpose: string, commandLine: string])[];
  /** Whether it reports progress, and is told through `signal` to stop rather than being killed. */
  isLong?: boolean;
  run(operands: string[], options: Options, context: Context): Promise<void>;
}

export interface Context {
  reporter: Reporter;
  signal?: AbortSignal;
}
