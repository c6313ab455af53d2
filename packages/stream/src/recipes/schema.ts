import type { RecipeSettings } from "./node.ts";
import { loadOperator, OPERATOR_NAMES, type OperatorName } from "./operators.ts";
import { CHOOSING, LEARNING, type Param, type Params, READING, texts, WORDS } from "./params.ts";
import { RECIPE_VERSION } from "./recipe.ts";

/** The members that a mapping may have, and those that it must. */
export interface Shape {
  properties: Record<string, Param>;
  required: string[];
}

const SHARED: Params<RecipeSettings> = { ...READING, seed: CHOOSING.seed, ...WORDS, ...LEARNING };

export const SETTINGS: Shape = { properties: SHARED, required: [] };

export const TOP: Shape = {
  properties: {
    $schema: { title: "text", description: "For editors: where this schema is.", type: "string" },
    version: {
      title: `${RECIPE_VERSION}`,
      description: "The version of the format.",
      const: RECIPE_VERSION,
    },
    settings: { title: "a mapping", description: "Defaults for every node.", type: "object" },
    nodes: { title: "a list of nodes", description: "In any order.", type: "array", minItems: 1 },
  },
  required: ["nodes"],
};

export const NODE: Shape = {
  properties: {
    id: {
      title: "a name of letters, digits, _, - and .",
      description: "Unique in its recipe.",
      type: "string",
      pattern: "^[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]*$",
    },
    op: {
      title: `one of ${OPERATOR_NAMES.join(", ")}`,
      description: "The operator.",
      enum: OPERATOR_NAMES,
    },
  },
  required: ["id", "op"],
};

const INPUTS: Param = {
  ...texts("The nodes that it takes. Of several it takes the union."),
  title: "an id, or a list of different ids",
  minItems: 1,
  uniqueItems: true,
};

export async function shapeOf(name: OperatorName): Promise<Shape> {
  const { takes, params, required = [] } = await loadOperator(name);
  return {
    properties: { ...NODE.properties, ...(takes && { inputs: INPUTS }), ...params },
    required: [...NODE.required, ...(takes ? ["inputs"] : []), ...required],
  };
}

export async function wholeSchema(): Promise<Record<string, unknown>> {
  const closed = ({ properties, required }: Shape): object => ({
    type: "object",
    properties: Object.fromEntries(
      // Our own format would be unknown to a strict validator.
      Object.entries(properties).map(([name, { format: _, title: __, ...rest }]) => [name, rest]),
    ),
    required,
    additionalProperties: false,
  });
  const cases = OPERATOR_NAMES.map(async (name) => ({
    if: { properties: { op: { const: name } }, required: ["op"] },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword, and no function.
    then: { description: (await loadOperator(name)).summary, ...closed(await shapeOf(name)) },
  }));
  const items = { ...closed(NODE), additionalProperties: true, allOf: await Promise.all(cases) };
  const { settings, nodes } = TOP.properties;
  const properties = {
    ...TOP.properties,
    settings: { ...settings, ...closed(SETTINGS) },
    nodes: { ...nodes, items },
  };
  return {
    $schema: "http://json-schema.org/draft-07/schema#",
    title: "Pairmill recipe",
    ...closed({ ...TOP, properties }),
  };
}
