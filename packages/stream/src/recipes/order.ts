import { showName } from "../corpus/files/show-names.ts";
import type { RecipeDocument, Refuse } from "./check.ts";
import type { RecipeNode } from "./operators.ts";
import { inputsOf } from "./run-graph.ts";
import { suggest } from "./suggest.ts";

/** Each node after its inputs, and otherwise as written. Refuses what is no graph without cycles. */
export function inOrder(
  nodes: RecipeNode[],
  refuse: Refuse,
  placeOf: RecipeDocument["placeOf"],
): RecipeNode[] {
  const indexes = new Map<string, number>();
  for (const [index, { id }] of nodes.entries()) {
    const first = indexes.get(id);
    if (first !== undefined) {
      const problem = `the id "${id}" is used twice; first at ${placeOf(["nodes", first, "id"])}`;
      throw refuse(["nodes", index, "id"], problem, "give each node an id of its own");
    }
    indexes.set(id, index);
  }

  const ordered = new Set<RecipeNode>();
  function visit(index: number, way: string[]): void {
    const node = nodes[index];
    if (ordered.has(node)) return;
    if (way.includes(node.id)) {
      const cycle = [...way.slice(way.indexOf(node.id)), node.id].reverse().join(" → ");
      throw refuse(
        ["nodes", index, "inputs"],
        `these nodes form a cycle: ${cycle}`,
        "take one of them out of the next one's inputs",
      );
    }
    for (const [nth, id] of inputsOf(node).entries()) {
      const input = indexes.get(id);
      if (input === undefined) {
        const problem = `"${node.id}" has an unknown input, ${showName(id)}`;
        throw refuse(["nodes", index, "inputs", nth], problem, suggest(id, [...indexes.keys()]));
      }
      visit(input, [...way, node.id]);
    }
    ordered.add(node);
  }
  for (const index of nodes.keys()) visit(index, []);
  return [...ordered];
}
