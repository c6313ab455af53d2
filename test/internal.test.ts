// The sibling packages use a few interfaces of stream, and not whatever happens to be inside it.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../scripts/published.ts";

const SIBLINGS = ["checkpoint", "estimate", "distributed"];

function statementsOf(path) {
  const text = readFileSync(join(ROOT, "packages", path), "utf8");
  return [...ts.createSourceFile(path, text, ts.ScriptTarget.Latest).statements];
}

// An `export *` or `import *` has no list of names, so it fails these tests.
const exported = () =>
  statementsOf("stream/src/internal.ts").flatMap(({ exportClause }) =>
    exportClause.elements.map(({ name }) => name.text),
  );

test("stream offers its siblings at most 50 internal names, types included", () => {
  expect(exported().length).toBeLessThanOrEqual(50);
});

test("the siblings import exactly those names", () => {
  const imported = SIBLINGS.flatMap((sibling) =>
    readdirSync(join(ROOT, "packages", sibling, "src"), { recursive: true, encoding: "utf8" })
      .filter((file) => file.endsWith(".ts"))
      .flatMap((file) => statementsOf(join(sibling, "src", file)))
      .filter(({ moduleSpecifier }) => moduleSpecifier?.text === "@pairmill/stream/internal")
      .flatMap(({ importClause }) => importClause.namedBindings.elements)
      .map(({ name, propertyName = name }) => propertyName.text),
  );
  expect(new Set(imported)).toEqual(new Set(exported()));
});
