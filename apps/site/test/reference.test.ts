import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { COMMANDS } from "../../cli/src/commands/commands.ts";
import { commandReference } from "../src/command-reference.ts";
import { REPOSITORY } from "../src/repository.ts";

const read = (path: string) => readFileSync(join(REPOSITORY, path), "utf8");
const found = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, it]) => it);
const GUIDES = readdirSync(join(REPOSITORY, "docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);

test("the command reference is current (vitest --update rewrites it)", async () => {
  await expect(commandReference()).toMatchFileSnapshot("../../../docs/commands.md");
});

test("every error code has a meaning and a way out", () => {
  const codes = found(read("packages/core/src/error.ts"), /^ {2}\| "(\w+)"/gm);
  const rows = found(read("docs/limits-and-errors.md"), /^\| `([A-Z_]+)` \| \S.+ \| \S.+ \|$/gm);
  expect(codes).toContain("INTERNAL");
  expect(rows).toEqual(codes);
});

test("the site and the README list every guide, in one order", () => {
  const { projectDocuments } = JSON.parse(read("typedoc.json"));
  expect(found(read("README.md"), /^\| \[.+?\]\((.+?\.md)\)/gm)).toEqual(projectDocuments);
  expect(projectDocuments).toEqual(expect.arrayContaining(GUIDES));
});

test("a flag that a guide names exists", () => {
  const flags = COMMANDS.flatMap(({ groups }) =>
    groups.flatMap((group) => Object.values(group.flags).map(({ name }) => name)),
  );
  const named = GUIDES.flatMap((guide) => found(read(guide), /`(--[a-z-]+)[` ]/g));
  expect(named).toContain("--vocab-size");
  expect(named.filter((flag) => ![...flags, "--help"].includes(flag))).toEqual([]);
});
