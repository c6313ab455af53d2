import { readFileSync } from "node:fs";
import { join } from "node:path";
import { runRecipe } from "../../dist/index.js";
import { scratchFolder } from "../scratch-folder.ts";

export { jsonLines } from "../formats/read-all.ts";

export const readJsonLines = (path) =>
  readFileSync(path, "utf8")
    .trimEnd()
    .split("\n")
    .map((line) => JSON.parse(line));

/** Runs a recipe that must succeed. */
export async function succeed(recipe, options = {}) {
  const outcome = await runRecipe(recipe, options);
  for (const error of Object.values(outcome.failures)) throw error;
  return outcome;
}

/** The records that come out of a chain of document operators. */
export async function through(files, operators, source = {}, options = {}) {
  const folder = scratchFolder(files);
  const paths = Object.keys(files)
    .filter((name) => !name.endsWith(".mjs"))
    .map((name) => join(folder, name));
  const output = join(folder, "out.jsonl");
  const chain = [...operators, { op: "write", output }].map((node, index) => ({
    id: `n${index + 1}`,
    inputs: `n${index}`,
    ...node,
    ...(node.module && { module: join(folder, node.module) }),
  }));
  await succeed({ nodes: [{ id: "n0", op: "source", paths, ...source }, ...chain] }, options);
  return readJsonLines(output);
}
