import type { FlagGroup } from "../flags/flag.ts";
import { audit } from "./audit.ts";
import type { Command } from "./command.ts";
import { count } from "./count.ts";
import { decode } from "./decode.ts";
import { encode } from "./encode.ts";
import { estimate } from "./estimate.ts";
import { evalCommand } from "./eval.ts";
import { exportCommand } from "./export.ts";
import { inspect } from "./inspect.ts";
import { merge } from "./merge.ts";
import { partition } from "./partition.ts";
import { prune } from "./prune.ts";
import { run } from "./run.ts";
import { tokenize } from "./tokenize.ts";
import { train } from "./train.ts";
import { worker } from "./worker.ts";

/** In the order in which the help lists them. */
export const COMMANDS: readonly Command[] = [
  train,
  count,
  merge,
  partition,
  worker,
  estimate,
  inspect,
  run,
  encode,
  decode,
  tokenize,
  exportCommand,
  evalCommand,
  audit,
  prune,
];

/** The flags that a command's messages may name. A recipe's parameters keep their own spelling. */
export function flagsInMessages(command: Command): FlagGroup[] {
  return (command === run ? [run, worker] : [command, ...COMMANDS]).flatMap(({ groups }) => groups);
}
