import { FINISH_OPTIONS, LEARN_OPTIONS, option, WORD_OPTIONS } from "@pairmill/core/internal";
import { READ_OPTIONS } from "../corpus/documents/options.ts";
import { CHOOSE_OPTIONS } from "../corpus/steps/options.ts";
import type { RecipeSettings } from "./node.ts";
import type { Param, Params } from "./operator.ts";
import { loadOperator, OPERATOR_NAMES, type OperatorName } from "./operators.ts";
import { RECIPE_VERSION } from "./recipe.ts";

/** The members that a mapping may have, and those that it must. */
export interface Shape {
  properties: Record<string, Param>;
  required: string[];
}

const { chatTemplate: _, ...SHARED_FINISH_OPTIONS } = FINISH_OPTIONS;

const SHARED: Params<RecipeSettings> = {
  ...READ_OPTIONS,
  holdout: CHOOSE_OPTIONS.holdout,
  seed: CHOOSE_OPTIONS.seed,
  ...WORD_OPTIONS,
  ...LEARN_OPTIONS,
  ...SHARED_FINISH_OPTIONS,
};

export const SETTINGS: Shape = { properties: SHARED, required: [] };

export const TOP: Shape = {
  properties: {
    $schema: option.text("for editors: where this schema is"),
    version: {
      help: "the version of the format",
      expected: `${RECIPE_VERSION}`,
      schema: { const: RECIPE_VERSION },
    },
    settings: {
      help: "defaults for every node",
      expected: "a mapping",
      schema: { type: "object" },
    },
    nodes: {
      help: "in any order",
      expected: "a list of nodes",
      schema: { type: "array", minItems: 1 },
    },
  },
  required: ["nodes"],
};

export const NODE: Shape = {
  properties: {
    id: {
      help: "unique in its recipe",
      expected: "a name of letters, digits, _, - and .",
      schema: { type: "string", pattern: "^[\\p{L}\\p{N}_][\\p{L}\\p{M}\\p{N}_.-]*$" },
    },
    op: option.choice("the operator", OPERATOR_NAMES),
  },
  required: ["id", "op"],
};

const INPUTS: Param = {
  help: "the nodes that it takes; of several it takes the union",
  expected: "an id, or a list of different ids",
  schema: { type: ["string", "array"], items: { type: "string" }, minItems: 1, uniqueItems: true },
};

export async function shapeOf(name: OperatorName): Promise<Shape> {
  const { takes, params, required = [] } = await loadOperator(name);
  return {
    properties: { ...NODE.properties, ...(takes && { inputs: INPUTS }), ...params },
    required: [...NODE.required, ...(takes ? ["inputs"] : []), ...required],
  };
}

export async function wholeSchema(): Promise<Record<string, unknown>> {
  const cases = OPERATOR_NAMES.map(async (name) => ({
    if: { properties: { op: { const: name } }, required: ["op"] },
    // biome-ignore lint/suspicious/noThenProperty: JSON Schema's keyword, and no function.
    then: { description: (await loadOperator(name)).summary, ...schemaOf(await shapeOf(name)) },
  }));
  const items = { ...schemaOf(NODE), additionalProperties: true, allOf: await Promise.all(cases) };
  const top = schemaOf(TOP);
  Object.assign(top.properties.settings, schemaOf(SETTINGS));
  Object.assign(top.properties.nodes, { items });
  return { $schema: "http://json-schema.org/draft-07/schema#", title: "Pairmill recipe", ...top };
}

function schemaOf(shape: Shape): Param["schema"] & { properties: Record<string, object> } {
  const members = Object.entries(shape.properties).map(([name, { help, schema, ...param }]) => {
    const fallback = param.default ?? param.defaultText;
    const note = fallback === undefined ? "" : ` (default: ${fallback})`;
    return [name, { description: `${help[0].toUpperCase()}${help.slice(1)}${note}.`, ...schema }];
  });
  const properties = Object.fromEntries(members);
  return { type: "object", properties, required: shape.required, additionalProperties: false };
}
