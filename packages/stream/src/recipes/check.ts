// From what a user wrote to a graph that the engine can trust.

import { isAbsolute, join } from "node:path";
import { type Schema, validate } from "@cfworker/json-schema";
import { PairmillError } from "@pairmill/core";
import { isObject } from "../corpus/documents/record-values.ts";
import { showName } from "../corpus/files/show-names.ts";
import { laterVersion } from "../storage/later-version.ts";
import { STDIN, schemeOf } from "../storage/location.ts";
import type { OperatorName, RecipeNode } from "./operators.ts";
import { inOrder } from "./order.ts";
import { RECIPE_VERSION, type Recipe } from "./recipe.ts";
import type { Graph } from "./run-graph.ts";
import { NODE, SETTINGS, type Shape, shapeOf, TOP } from "./schema.ts";
import { suggest } from "./suggest.ts";

/** The way from a recipe's top to one of its members. */
export type Keys = readonly (string | number)[];

export interface RecipeDocument {
  value: unknown;
  /** Of a file: where its relative paths start. */
  folder?: string;
  /** Such as `recipe.yaml, line 12`. */
  placeOf(keys: Keys): string;
}

export type Refuse = (keys: Keys, problem: string, hint?: string) => PairmillError;

type Mapping = Record<string, unknown>;

export async function checkRecipe(recipe: Recipe | string): Promise<Graph> {
  const { value, folder, placeOf }: RecipeDocument =
    typeof recipe === "string"
      ? await (await import("./recipe-file.ts")).readRecipeFile(recipe)
      : {
          value: recipe,
          placeOf: ([name, index]) =>
            name === "nodes" && index !== undefined ? `nodes[${index}]` : "the recipe",
        };
  const refuse: Refuse = (keys, problem, hint) =>
    new PairmillError("INVALID_OPTION", `${placeOf(keys)}: ${problem}`, { hint });
  if (isObject(value) && value.nodes === undefined && isObject(value.model)) {
    throw refuse([], "this is a tokenizer, not a recipe", "give a file with a list of nodes");
  }
  if (isObject(value) && Number(value.version) > RECIPE_VERSION) {
    const subject = `${placeOf(["version"])}: this is a recipe`;
    throw laterVersion(subject, Number(value.version), RECIPE_VERSION);
  }

  const top = checked(value, TOP, [], "a recipe", refuse);
  const settings = checked(top.settings ?? {}, SETTINGS, ["settings"], "settings", refuse);
  const nodes: RecipeNode[] = [];
  for (const [index, given] of (top.nodes as unknown[]).entries()) {
    const keys = ["nodes", index];
    const head = isObject(given) ? { id: given.id, op: given.op } : given;
    const { id, op } = checked(head, NODE, keys, "a node", refuse);
    const shape = await shapeOf(op as OperatorName);
    const node = checked(given, shape, keys, `the ${op} node "${id}"`, refuse);
    if (folder !== undefined)
      anchor(
        op === "train" ? Object.assign(node, { output: node.output ?? id }) : node,
        shape,
        folder,
      );
    nodes.push(node as unknown as RecipeNode);
  }
  return {
    settings,
    nodes: inOrder(nodes, refuse, placeOf),
    locate(node, { code, message, hint, cause, option = "" }) {
      const member = Object.hasOwn(node, option) ? [option] : [];
      const place = placeOf(["nodes", nodes.indexOf(node), ...member]);
      return new PairmillError(code, `${place}: "${node.id}": ${message}`, { hint, cause });
    },
  };
}

/** A copy without its undefined members. */
function checked(
  value: unknown,
  shape: Shape,
  keys: Keys,
  subject: string,
  refuse: Refuse,
): Mapping {
  const { properties, required } = shape;
  if (!isObject(value)) {
    throw refuse(
      keys,
      `${subject} must be a mapping`,
      `give it ${(required.length > 0 ? required : ["options"]).join(" and ")}`,
    );
  }
  const members = Object.entries(value).filter(([, member]) => member !== undefined);
  for (const [name, member] of members) {
    if (!Object.hasOwn(properties, name)) {
      throw refuse(
        [...keys, name],
        `${subject} has no parameter ${showName(name)}`,
        suggest(name, Object.keys(properties)),
      );
    }
    // As a file would hold it: a Date or a URL is text.
    const json = JSON.stringify(member) ?? "null";
    const { schema, expected } = properties[name];
    if (validate(JSON.parse(json), { ...schema } as Schema, "7").valid) continue;
    const choices = typeof member === "string" && schema.enum;
    const shown = json.length > 60 ? `${json.slice(0, 60)}…` : json;
    const problem =
      name === "op" ? `there is no operator ${shown}` : `${name} of ${subject} cannot be ${shown}`;
    throw refuse(
      [...keys, name],
      problem,
      choices ? suggest(String(member), choices) : `give ${expected}`,
    );
  }
  const missing = required.find((name) => value[name] === undefined);
  if (missing)
    throw refuse(keys, `${subject} needs ${missing}`, `give ${properties[missing].expected}`);
  return Object.fromEntries(members);
}

/** Makes a node's relative paths start at its file's folder. */
function anchor(node: Mapping, { properties }: Shape, folder: string): void {
  const from = (path: string): string =>
    path === STDIN || isAbsolute(path) || schemeOf(path) ? path : join(folder, path);
  for (const [name, member] of Object.entries(node)) {
    if (properties[name].kind !== "path") continue;
    if (Array.isArray(member)) node[name] = member.map(from);
    else if (!isObject(member)) node[name] = from(String(member));
    else {
      const entries = Object.entries(member).map(([key, path]) => [key, from(String(path))]);
      node[name] = Object.fromEntries(entries);
    }
  }
}
