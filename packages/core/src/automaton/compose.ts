import { type Bimachine, END, Mark, markOf, move, START, stateOf, tabulate } from "./bimachine.ts";

/** In place of the second machine's state, inside a word that the first has removed. */
const SKIPPING = 0xffff;

/**
 * One bimachine in which `second` splits the words of `first`, so that a sequence of splits costs
 * no more than one.
 *
 * To the second machine each word is a document, so its future depends on where the first will end
 * the word, and so on a state that the backward pass does not know yet. A joint future is therefore
 * the second's future for each state of the first, and then the first's own future.
 */
export function compose(first: Bimachine, second: Bimachine): Bimachine {
  const own = first.forward.length;
  const atEnd = new Array<number>(own + 1).fill(END);
  const backward = tabulate(atEnd, first.backward[END].length, (after, symbol, indexOf) => {
    const future = first.backward[after[own]][symbol];
    const joint = first.forward.map((moves) => {
      const next = stateOf(moves[future]);
      const endsWord = markOf(first.forward[next][after[own]]) !== Mark.None;
      return second.backward[endsWord ? END : after[next]][symbol];
    });
    joint.push(future);
    return indexOf(joint);
  });

  const forward = tabulate([START, START], backward.rows.length, (state, column, indexOf) => {
    const joint = backward.states[column];
    const outer = first.forward[state[0]][joint[own]];
    const mark = markOf(outer);
    if (mark === Mark.RemovedWord || (mark === Mark.None && state[1] === SKIPPING)) {
      return move(indexOf([stateOf(outer), SKIPPING]), mark);
    }
    const inner = second.forward[mark === Mark.Word ? START : state[1]][joint[state[0]]];
    return move(indexOf([stateOf(outer), stateOf(inner)]), markOf(inner));
  });
  return { backward: backward.rows, forward: forward.rows };
}
