// The shape of the source, which docs/architecture.md describes. Type imports count too.
import { readdirSync, readFileSync } from "node:fs";
import { join, posix } from "node:path";
import ts from "typescript";
import { expect, test } from "vitest";
import { ROOT } from "../scripts/published.ts";

/** From the top down. All else in `src` is an entry function, above these. */
const FLOORS = ["recipes", "engine", "corpus", "storage"];

/** Each relative import below a folder, as the paths of the two files. */
function importsBelow(folder) {
  const files = readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" });
  return files
    .filter((file) => file.endsWith(".ts"))
    .flatMap((from) =>
      ts
        .preProcessFile(readFileSync(join(ROOT, folder, from), "utf8"))
        .importedFiles.filter(({ fileName }) => fileName.startsWith("."))
        .map(({ fileName }) => [from, posix.join(posix.dirname(from), fileName)]),
    );
}

/** The cycles through a folder. An import links the two neighbours where its paths part. */
function folderCycles(imports) {
  const links = new Map();
  for (const paths of imports) {
    const [from, to] = paths.map((path) => path.split("/"));
    const depth = 1 + from.findIndex((name, i) => name !== to[i]);
    const [a, b] = [from, to].map((names) => names.slice(0, depth).join("/"));
    links.set(a, (links.get(a) ?? new Set()).add(b));
  }
  const cycleThrough = (folder) => {
    const routes = new Map([[folder, folder]]);
    for (const [node, route] of routes) {
      for (const next of links.get(node) ?? []) {
        if (next === folder) return [`${route} > ${next}`];
        if (!routes.has(next)) routes.set(next, `${route} > ${next}`);
      }
    }
    return [];
  };
  return [...links.keys()].filter((node) => !node.endsWith(".ts")).flatMap(cycleThrough);
}

const imports = importsBelow("packages/stream/src");

test("stream's imports go down its floors, never up", () => {
  const floorOf = (path) => FLOORS.indexOf(path.split("/")[0]);
  expect(imports.length).toBeGreaterThan(500);
  expect(imports.filter(([from, to]) => floorOf(to) < floorOf(from))).toEqual([]);
});

test("no folder of stream is in an import cycle", () => {
  expect(folderCycles(imports)).toEqual([]);
});

test("a cycle is found through other files of a folder, and through a file beside it", () => {
  const cycles = folderCycles([
    ["x/a/1.ts", "x/b/1.ts"],
    ["x/b/2.ts", "x/c.ts"],
    ["x/c.ts", "x/a/2.ts"],
    ["x/a/1.ts", "y/1.ts"],
  ]);
  expect(cycles).toEqual(["x/a > x/b > x/c.ts > x/a", "x/b > x/c.ts > x/a > x/b"]);
});
