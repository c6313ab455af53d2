interface Schema {
  type?: string | string[];
  enum?: unknown[];
  const?: unknown;
  minimum?: number;
  required?: string[];
  properties: Record<string, Schema>;
  items: Schema;
  allOf: { if: Schema; then: Schema }[];
}

/** One recipe for each type and each choice of each parameter that a schema allows. */
export function recipesFor({ properties: { settings, nodes } }: Schema): object[] {
  const everyNode = nodes.items.allOf.flatMap((branch) =>
    variantsOf(branch.then, { op: branch.if.properties.op.const }),
  );
  return [
    ...variantsOf(settings, {}).map((settings) => ({ settings, nodes: [everyNode[0]] })),
    ...everyNode.map((node) => ({ nodes: [node] })),
  ];
}

function variantsOf({ properties, required = [] }: Schema, fixed: object): object[] {
  const least = Object.fromEntries(required.map((name) => [name, valuesOf(properties[name])[0]]));
  return Object.entries(properties)
    .filter(([name]) => !(name in fixed))
    .flatMap(([name, schema]) =>
      valuesOf(schema).map((value) => ({ ...least, ...fixed, [name]: value })),
    );
}

function valuesOf({ enum: choices, type = [], minimum = 1 }: Schema): unknown[] {
  // "g" is a name, a path and a regex's flags alike.
  const examples = { string: "g", array: ["g"], integer: minimum, number: 0.5, boolean: true };
  return choices ?? [type].flat().map((name) => examples[name as keyof typeof examples] ?? {});
}
