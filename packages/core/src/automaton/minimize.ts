import { type Bimachine, markOf, move, stateOf } from "./bimachine.ts";

/** Merges the states that no text tells apart, and then the futures. START and END stay 0. */
export function minimize({ backward, forward }: Bimachine): Bimachine {
  const states = refine(forward.length, (state, classes) => renumber(forward[state], classes));
  const moves = states.examples.map((state) => renumber(forward[state], states.classes));

  const columns = classify(backward.length, (future) => moves.map((row) => row[future])).classes;
  const futures = refine(backward.length, (future, classes) => [
    columns[future],
    ...backward[future].map((before) => classes[before]),
  ]);
  return {
    backward: futures.examples.map((future) =>
      backward[future].map((before) => futures.classes[before]),
    ),
    forward: moves.map((row) => Uint16Array.from(futures.examples, (future) => row[future])),
  };
}

function renumber(moves: Uint16Array, classes: Uint16Array): Uint16Array {
  return moves.map((old) => move(classes[stateOf(old)], markOf(old)));
}

/** Each item's class, numbered in order of appearance, and the first item of each class. */
interface Partition {
  classes: Uint16Array;
  examples: number[];
}

/** Moore's algorithm: splits classes by their items' signatures until that changes nothing. */
function refine(
  count: number,
  signature: (item: number, classes: Uint16Array) => ArrayLike<number>,
): Partition {
  let partition: Partition = { classes: new Uint16Array(count), examples: [0] };
  while (true) {
    const { classes, examples } = partition;
    partition = classify(count, (item) => signature(item, classes));
    if (partition.examples.length === examples.length) return partition;
  }
}

function classify(count: number, signature: (item: number) => ArrayLike<number>): Partition {
  const examples: number[] = [];
  const known = new Map<string, number>();
  const classes = new Uint16Array(count).map((_, item) => {
    const key: string = Reflect.apply(String.fromCharCode, null, signature(item));
    const index = known.get(key) ?? examples.push(item) - 1;
    known.set(key, index);
    return index;
  });
  return { classes, examples };
}
