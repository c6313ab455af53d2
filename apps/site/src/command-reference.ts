// docs/commands.md, from the definitions that the parser and `--help` are made of.
import type { Command } from "../../cli/src/commands/command.ts";
import { COMMANDS } from "../../cli/src/commands/commands.ts";
import { describeFlag, type Flag, type FlagGroup, flagSyntax } from "../../cli/src/flags/flag.ts";

/** Why the tests cannot run an example. */
const NOT_RUN: Record<string, string> = { worker: "it runs until it is stopped" };

const INTRODUCTION = `<!-- Generated from apps/cli/src by apps/site/src/command-reference.ts. Run vitest with --update to rewrite it. -->

# Commands

\`pairmill COMMAND --help\` prints the same, with more examples. A flag that repeats takes one value
each time. An INPUT may also be a [URL](remote-storage.md). A SIZE reads like \`512MiB\` or \`2GB\`: \`GB\` is
decimal, and \`GiB\` and \`G\` are binary.
See also [use in scripts](training.md#in-scripts) and the [exit codes](limits-and-errors.md#exit-codes).`;

export function commandReference(): string {
  const shared = sharedGroups();
  const overview = COMMANDS.map(({ name, summary }) => [`[\`${name}\`](#${name})`, prose(summary)]);
  const sections = [
    INTRODUCTION,
    table(["Command", "Does"], overview),
    ...COMMANDS.flatMap((command) => commandSections(command, shared)),
    "## Shared flags",
    ...shared.flatMap(({ title, flags }) => [
      `### ${title}`,
      table(["Flag", "Meaning"], Object.values(flags).map(flagRow)),
    ]),
  ];
  return `${sections.join("\n\n")}\n`;
}

/** The flags that several commands have, gathered under the titles of their groups. */
function sharedGroups(): FlagGroup[] {
  const everyFlag = COMMANDS.flatMap(flagsOf);
  const groups = new Map<string, FlagGroup>();
  for (const { title, flags } of COMMANDS.flatMap((command) => command.groups)) {
    for (const [key, flag] of Object.entries(flags)) {
      if (everyFlag.indexOf(flag) === everyFlag.lastIndexOf(flag)) continue;
      if (flagsOf({ groups: [...groups.values()] }).includes(flag)) continue;
      groups.set(title, {
        title,
        flags: { ...groups.get(title)?.flags, [key]: flag },
      });
    }
  }
  // One flag is shorter to repeat than to link to.
  return [...groups.values()].filter(({ flags }) => Object.keys(flags).length > 1);
}

function commandSections(command: Command, shared: FlagGroup[]): string[] {
  const { name, summary, details, operands, examples } = command;
  const flags = flagsOf(command);
  const required = flags.filter(({ isRequired }) => isRequired).map(shortSyntax);
  const own = flags.filter(
    (flag) => !shared.some((group) => flagsOf({ groups: [group] }).includes(flag)),
  );
  const links = shared.flatMap((group) => linkTo(group, flags));
  const [purpose, line] = examples[0];
  const marker = NOT_RUN[name] ? `<!-- not run: ${NOT_RUN[name]} -->\n` : "";
  return [
    `## ${name}`,
    `\`${["pairmill", name, ...Object.keys(operands), ...required].join(" ")}\``,
    prose(`${summary}. ${details}`),
    table(
      ["Argument", "Meaning"],
      [
        ...Object.entries(operands).map(([syntax, help]) => [`\`${syntax}\``, prose(help)]),
        ...own.map(flagRow),
      ],
    ),
    ...(links.length > 0 ? [`Shared flags: ${links.join(", ")}.`] : []),
    `${marker}\`\`\`sh\n# ${purpose}\n${line}\n\`\`\``,
  ];
}

/** A link to a shared group, which names the flags if the command has only some of them. */
function linkTo(group: FlagGroup, flags: Flag[]): string[] {
  const all = flagsOf({ groups: [group] });
  const taken = all.filter((flag) => flags.includes(flag));
  if (taken.length === 0) return [];
  const anchor = group.title
    .toLowerCase()
    .replace(/[^\w ]/g, "")
    .replaceAll(" ", "-");
  const link = `[${group.title}](#${anchor})`;
  if (taken.length === all.length) return [link];
  return [`${link} (only ${taken.map(({ name }) => `\`${name}\``).join(", ")})`];
}

function flagsOf({ groups }: Pick<Command, "groups">): Flag[] {
  return groups.flatMap(({ flags }) => Object.values(flags));
}

function shortSyntax(flag: Flag): string {
  return `${flag.short ?? flag.name} <${flag.label}>`;
}

function flagRow(flag: Flag): string[] {
  return [`\`${flagSyntax(flag)}\``, prose(describeFlag(flag))];
}

/** Help text as Markdown: flags and quoted values become code, and nothing else is markup. */
function prose(text: string): string {
  return text.replace(/`[^`]*`|(?<= )'[^']*'|--[a-z-]+|[<*\\]/g, (found) => {
    if (found.length === 1) return `\\${found}`;
    return found.startsWith("`") ? found : `\`${found}\``;
  });
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]): string =>
    `| ${cells.map((cell) => cell.replaceAll("|", "\\|")).join(" | ")} |`;
  return [line(head), `|${"---|".repeat(head.length)}`, ...rows.map(line)].join("\n");
}
