import { PairmillError } from "@pairmill/core";
import { Command as Commander, CommanderError, Option } from "commander";
import manifest from "../package.json" with { type: "json" };
import type { Command } from "./commands/command.ts";
import { COMMANDS } from "./commands/commands.ts";
import { describeFlag, type FlagGroup, flagSyntax } from "./flags/flag.ts";
import type { ReportOptions } from "./flags/groups.ts";
import { parseValue } from "./flags/values.ts";

/** SentencePiece takes its tokens as one list, such as `<a>,<b>`. */
const LISTED_TOKENS = /[>\]], ?[<[]/;

/** A command line, understood. `options` holds only what the user gave, by the library's names. */
export interface Call {
  command: Command;
  operands: string[];
  options: ReportOptions;
  /** Of flags that may not mean what the user thinks. */
  warnings: string[];
}

/** Undefined if the command line asked for help or the version, which has then been printed. */
export function parseCommandLine(words: readonly string[]): Call | undefined {
  let call: Call | undefined;
  const program = new Commander("pairmill")
    .description("Trains BPE tokenizers on corpora of any size.")
    .version(manifest.version, "-V, --version", "print the version")
    .helpOption("-h, --help", "print this help")
    .helpCommand("help [COMMAND]", "Print a command's help")
    .addHelpText("after", showExamples(COMMANDS.flatMap(({ examples }) => examples.slice(0, 1))))
    .configureHelp({ subcommandTerm: (command) => command.name() })
    .configureOutput({ outputError: () => {} })
    .enablePositionalOptions()
    .exitOverride();
  for (const command of COMMANDS) {
    addCommand(program, command, (parsed) => {
      call = { command, ...parsed };
    });
  }
  try {
    program.parse(words, { from: "user" });
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    if (error.exitCode !== 0) throw usageError(error, words[0]);
  }
  return call;
}

function addCommand(
  program: Commander,
  command: Command,
  onCall: (call: Omit<Call, "command">) => void,
): void {
  const parser = program
    .command(command.name)
    .summary(command.summary)
    .description(`${command.summary}. ${command.details}`)
    .addHelpText("after", showExamples(command.examples));
  for (const [syntax, help] of Object.entries(command.operands)) parser.argument(syntax, help);
  const options: Record<string, unknown> = {};
  const warnings = new Set<string>();
  for (const { title, flags } of groupsInHelp(command)) {
    for (const [key, flag] of Object.entries(flags)) {
      const option = new Option(flagSyntax(flag), describeFlag(flag)).helpGroup(`${title}:`);
      parser.addOption(option.makeOptionMandatory(flag.isRequired ?? false));
      parser.on(`option:${option.name()}`, (text: string) => {
        const value = parseValue(flag, text);
        if (!flag.repeats && key in options && options[key] !== value) {
          warnings.add(`${flag.name} takes one value and was given several; only the last is used`);
        }
        if (flag.repeats && flag.label === "TOKEN" && LISTED_TOKENS.test(text)) {
          warnings.add(`${JSON.stringify(text)} is one token; for several, repeat ${flag.name}`);
        }
        options[key] = flag.repeats ? [...((options[key] as unknown[]) ?? []), value] : value;
      });
    }
  }
  parser.action(() => onCall({ operands: parser.args, options, warnings: [...warnings] }));
}

function groupsInHelp({ groups, common = [] }: Command): FlagGroup[] {
  const all: FlagGroup["flags"] = Object.assign({}, ...groups.map(({ flags }) => flags));
  const others = groups.map(({ title, flags }) => ({
    title,
    flags: Object.fromEntries(Object.entries(flags).filter(([key]) => !common.includes(key))),
  }));
  const flags = Object.fromEntries(common.map((key) => [key, all[key]]));
  return [{ title: "Most runs need only", flags }, ...others];
}

function showExamples(examples: Command["examples"]): string {
  const shown = examples.map(([purpose, line]) => `  # ${purpose}\n  ${line}`);
  return `\nExamples:\n${shown.join("\n\n")}`;
}

function usageError(error: CommanderError, firstWord: string | undefined): PairmillError {
  const command = COMMANDS.find(({ name }) => name === firstWord);
  const help = command ? `see \`pairmill ${command.name} --help\`` : "see `pairmill --help`";
  if (error.code === "commander.help") {
    return new PairmillError("INVALID_OPTION", "name one of the commands", { hint: help });
  }
  const [problem, guess] = error.message.replace(/^error: /, "").split(/\n\(Did you mean (.*)\)$/);
  return new PairmillError("INVALID_OPTION", problem, {
    hint: guess ? `did you mean ${guess}` : help,
  });
}
