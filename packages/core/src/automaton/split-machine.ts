import type { CharSet } from "../regex/char-set.ts";
import { has } from "../regex/char-set.ts";
import { removes, type Split, separates } from "../words/splits.ts";
import { type Bimachine, Mark, move, tabulate } from "./bimachine.ts";
import { ACCEPT, FAIL, type Program } from "./program.ts";

/** A state's first number is one of these, or else 2 + the `char` node that was just passed. */
const AT_START = 0;
const BETWEEN_MATCHES = 1;
const IN_MATCH = 2;
const UNKNOWN = -3;

/**
 * The bimachine of one split. `chars` has a character for each symbol, or undefined for a byte
 * that goes on with a character.
 *
 * A future holds the *live* nodes: the `char` nodes from which a match can be completed here. They
 * answer every test of the program, so the forward pass simply follows the match.
 */
export function splitMachine(
  split: Split,
  program: Program,
  chars: readonly (number | undefined)[],
): Bimachine {
  const { nodes, start } = program;
  const charNodes = nodes.flatMap((node, index) =>
    node.type === "char" ? { ...node, index } : [],
  );
  const takers = chars.map((char) => charNodes.filter(({ set }) => isIn(set, char)));
  const nextOf = new Map(charNodes.map(({ index, next }) => [index, next]));
  const { kinds, examples } = kindsBehind(program, chars);
  const followers = new Map<number[], ((index: number) => number)[]>();
  const followerOf = (future: number[], kind: number) => {
    const known = followers.get(future) ?? [];
    followers.set(future, known);
    known[kind] ??= createFollower(program, new Set(future.slice(2)), examples[kind]);
    return known[kind];
  };

  // A future is [whether the byte is inside a character, the character's kind, ...live nodes].
  const backward = tabulate([0, 0], chars.length, (future, symbol, indexOf) => {
    if (chars[symbol] === undefined) return indexOf([1, 0, ...future.slice(2)]);
    const follow = followerOf(future, kinds[symbol]);
    const live = takers[symbol].filter(({ next }) => follow(next) !== FAIL);
    return indexOf([0, kinds[symbol], ...live.map(({ index }) => index)]);
  });

  // A state is [its place, the kind of the character before].
  const forward = tabulate([AT_START, 0], backward.rows.length, (state, column, indexOf) => {
    const future = backward.states[column];
    const [isInside, kind] = future;
    if (isInside) return move(indexOf(state), Mark.None);
    const [place, kindBefore] = state;
    const follow = followerOf(future, kindBefore);
    const afterMatch = place >= IN_MATCH;
    const goesOn = afterMatch ? follow(nextOf.get(place - IN_MATCH) ?? FAIL) : FAIL;
    if (goesOn >= 0) return move(indexOf([IN_MATCH + goesOn, kind]), Mark.None);

    const found = follow(start);
    const matches = found >= 0;
    const next = indexOf([matches ? IN_MATCH + found : BETWEEN_MATCHES, kind]);
    // An empty match divides the text between two matches.
    const starts = matches || afterMatch ? separates(split, afterMatch, matches) : found === ACCEPT;
    if (!starts && place !== AT_START) return move(next, Mark.None);
    return move(next, removes(split, matches) ? Mark.RemovedWord : Mark.Word);
  });
  return { backward: backward.rows, forward: forward.rows };
}

/** Sorts the symbols into the kinds that lookbehinds tell apart. Kind 0 is like no character. */
function kindsBehind({ nodes }: Program, chars: readonly (number | undefined)[]) {
  const sets = nodes.flatMap((node) => (node.type === "after" ? [node.set] : []));
  const keyOf = (char: number | undefined) => sets.map((set) => Number(isIn(set, char))).join("");
  const byKey = new Map([undefined, ...chars].map((char) => [keyOf(char), char]));
  const keys = [...byKey.keys()];
  return { kinds: chars.map((char) => keys.indexOf(keyOf(char))), examples: [...byKey.values()] };
}

/** Where the match goes from a node, at one place in the text: a live node, ACCEPT or FAIL. */
function createFollower(
  { nodes }: Program,
  live: Set<number>,
  charBefore: number | undefined,
): (index: number) => number {
  const known = new Int16Array(nodes.length).fill(UNKNOWN);
  const follow = (index: number): number => {
    if (index < 0) return index;
    const node = nodes[index];
    if (node.type === "char") return live.has(index) ? index : FAIL;
    if (known[index] === UNKNOWN) {
      const holds = node.type === "test" ? follow(node.test) !== FAIL : isIn(node.set, charBefore);
      known[index] = follow(holds ? node.yes : node.no);
    }
    return known[index];
  };
  return follow;
}

function isIn(set: CharSet, char: number | undefined): boolean {
  return char !== undefined && has(set, char);
}
