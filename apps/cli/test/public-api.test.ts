// What is released is permanent: an api.txt may grow, but what it lists must go on working.
// `npx vitest run public-api --update` rewrites the files.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { listApi } from "../../../scripts/list-api.ts";
import type { Command } from "../src/commands/command.ts";
import { COMMANDS } from "../src/commands/commands.ts";
import { type Flag, flagSyntax } from "../src/flags/flag.ts";

const PACKAGES = join(import.meta.dirname, "../../../packages");

test.for(readdirSync(PACKAGES))(
  "%s exports what its api.txt lists, all of it documented",
  async (name) => {
    const { listing, undocumented } = listApi(join(PACKAGES, name));
    await expect(listing).toMatchFileSnapshot(join(PACKAGES, name, "api.txt"));
    expect(undocumented).toEqual([]);
  },
);

test("the commands and flags are those that api.txt lists", async () => {
  await expect(COMMANDS.map(listCommand).join("\n")).toMatchFileSnapshot("../api.txt");
});

function listCommand({ name, operands, groups }: Command): string {
  const flags = groups.flatMap((group) => Object.values<Flag>(group.flags));
  const lines = flags.toSorted((a, b) => (a.name < b.name ? -1 : 1)).map(listFlag);
  return `pairmill ${[name, ...Object.keys(operands)].join(" ")}\n${lines.join("")}`;
}

function listFlag(flag: Flag): string {
  const facts = [
    flagSyntax(flag),
    flag.schema.enum?.join("|"),
    flag.isRequired && "required",
    flag.repeats && "repeats",
    flag.defaultText && `(${flag.defaultText})`,
  ];
  return `  ${facts.filter(Boolean).join(" ")}\n`;
}
