import type { CharSet } from "../regex/char-set.ts";
import type { Expression } from "../regex/expression.ts";
import { MAX_NODES, NotCompilable } from "./limits.ts";

export const FAIL = -1;
export const ACCEPT = -2;

/** Each number is the index of a node, FAIL or ACCEPT. Only a `char` node moves on in the text. */
export type Node =
  | { type: "char"; set: CharSet; next: number }
  | { type: "after"; set: CharSet; yes: number; no: number }
  | { type: "test"; test: number; yes: number; no: number };

/**
 * A regex as a graph that never backtracks, given an oracle for the `test` nodes: can a match be
 * completed from that node, here? Then `a|b` is "a if a can match, or else b", and a lookahead is a
 * test of its body. An `after` node asks about the character before.
 */
export interface Program {
  nodes: Node[];
  start: number;
}

export function programOf(expression: Expression): Program {
  const builder = new ProgramBuilder();
  const start = builder.build(expression, ACCEPT);
  return { nodes: builder.nodes, start };
}

class ProgramBuilder {
  readonly nodes: Node[] = [];

  /** Returns the node that matches the expression, and then goes to `next`. */
  build(expression: Expression, next: number): number {
    switch (expression.type) {
      case "char":
        return this.#add({ type: "char", set: expression.set, next });
      case "sequence":
        return expression.parts.reduceRight((rest, part) => this.build(part, rest), next);
      case "choice":
        return expression.parts
          .map((part) => this.build(part, next))
          .reduceRight((second, first) => this.#add(prefer(first, second)));
      case "repeat":
        return this.#repeat(expression, next);
      case "atomic":
        return this.#redirect(this.build(expression.body, ACCEPT), new Map([[ACCEPT, next]]));
      default: {
        const { type, body, negate } = expression;
        const [yes, no] = negate ? [FAIL, next] : [next, FAIL];
        if (type === "behind") return this.#lookBehind(body, yes, no);
        return this.#add({ type: "test", test: this.build(body, ACCEPT), yes, no });
      }
    }
  }

  #repeat({ body, min, max, lazy }: Expression & { type: "repeat" }, next: number): number {
    const optional = (again: number) => (lazy ? prefer(next, again) : prefer(again, next));
    let start = next;
    let required = min;
    if (max === Infinity) {
      const loop = this.#add(optional(FAIL));
      const again = this.build(body, loop);
      this.nodes[loop] = optional(again);
      start = required-- > 0 ? again : loop;
    } else {
      for (let i = min; i < max; i++) start = this.#add(optional(this.build(body, start)));
    }
    for (; required > 0; required--) start = this.build(body, start);
    return start;
  }

  #lookBehind(body: Expression, yes: number, no: number): number {
    if (body.type === "char") return this.#add({ type: "after", set: body.set, yes, no });
    if (body.type !== "choice") throw new NotCompilable("it looks behind by more than a character");
    return body.parts.reduceRight((rest, part) => this.#lookBehind(part, yes, rest), no);
  }

  /**
   * Copies an atomic group so that it leads on. The copy's tests are still the original's, so what
   * follows the group has no say in its choices.
   */
  #redirect(index: number, copies: Map<number, number>): number {
    const known = index === FAIL ? FAIL : copies.get(index);
    if (known !== undefined) return known;
    const node = { ...this.nodes[index] };
    const copy = this.#add(node);
    copies.set(index, copy);
    if (node.type === "char") {
      node.next = this.#redirect(node.next, copies);
    } else {
      node.yes = this.#redirect(node.yes, copies);
      node.no = this.#redirect(node.no, copies);
    }
    return copy;
  }

  #add(node: Node): number {
    if (this.nodes.length === MAX_NODES) {
      throw new NotCompilable(`it has over ${MAX_NODES} steps once its repeats are written out`);
    }
    return this.nodes.push(node) - 1;
  }
}

function prefer(first: number, second: number): Node {
  return { type: "test", test: first, yes: first, no: second };
}
