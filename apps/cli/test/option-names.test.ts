// Reads every string in the libraries' sources, since most messages are too rare for a test each.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../../../scripts/published.ts";
import { COMMANDS } from "../src/commands/commands.ts";
import { respell } from "../src/output/respell.ts";
import { CLI } from "./pairmill.ts";

const GROUPS = COMMANDS.flatMap(({ groups }) => groups);
const FLAGS = new Set(GROUPS.flatMap(({ flags }) => Object.values(flags).map(({ name }) => name)));
const SCHEMA = readFileSync(join(ROOT, "packages/stream/recipe.schema.json"), "utf8");

const STRINGS = readdirSync(join(ROOT, "packages")).flatMap((name) =>
  readdirSync(join(ROOT, "packages", name, "src"), { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".ts") && !path.includes("generated"))
    .flatMap((path) => stringsIn(join("packages", name, "src", path))),
);

/** A template's placeholders become 0. A declaration's `flag` is no message. */
function stringsIn(path: string): { path: string; text: string }[] {
  const found: string[] = [];
  function visit(node: ts.Node): void {
    if (ts.isPropertyAssignment(node) && ts.isIdentifier(node.name) && node.name.text === "flag")
      return;
    if (ts.isStringLiteralLike(node)) found.push(node.text);
    if (ts.isTemplateExpression(node)) {
      found.push(
        [node.head.text, ...node.templateSpans.map(({ literal }) => literal.text)].join("0"),
      );
    }
    ts.forEachChild(node, visit);
  }
  visit(ts.createSourceFile(path, readFileSync(join(ROOT, path), "utf8"), ts.ScriptTarget.Latest));
  return found.map((text) => ({ path, text }));
}

test("no library names a flag, except in a whole command line", () => {
  const wrong = STRINGS.filter(({ text }) =>
    text
      .replace(/`\w+ [^`]*`/g, "")
      .match(/--[a-z-]+/g)
      ?.some((flag) => FLAGS.has(flag)),
  );
  expect(wrong).toEqual([]);
});

test("each name in backticks is an option, a recipe's parameter or a command", () => {
  const mentions = STRINGS.flatMap(({ path, text }) =>
    [...text.matchAll(/`([a-z]\w*)(: [^`]*)?`/g)].map(([mention, name]) => ({
      path,
      mention,
      name,
    })),
  );
  const unknown = mentions.filter(
    ({ mention, name }) =>
      respell(mention, GROUPS) === mention &&
      !SCHEMA.includes(`"${name}": {`) &&
      !COMMANDS.some((command) => command.name === name),
  );
  expect(mentions.length).toBeGreaterThan(50);
  expect(unknown).toEqual([]);
});

test("the option tables bring no library into the command's start", () => {
  const importsOf = (file) =>
    [...readFileSync(file, "utf8").matchAll(/^(?:import|\}).*"(?!node:)([^"]+)";$/gm)].flatMap(
      ([, name]) => (name.startsWith(".") ? importsOf(join(file, "..", name)) : name),
    );
  expect(new Set(importsOf(CLI))).toEqual(
    new Set(["@pairmill/core", "@pairmill/core/internal", "commander"]),
  );
});
