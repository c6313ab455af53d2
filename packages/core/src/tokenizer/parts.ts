// A token may have several merges, as in Llama 3 and SentencePiece, or none that ever applies.
// Wherever it forms, its symbols go through the same steps as they would alone. So one of its merges
// at most is ever used: the one that joins what the merges of shorter tokens leave of them.
import { alphabetIds } from "./alphabet.ts";
import { newEncoderInstance } from "./kernel.ts";
import { forEachMerge, type Model } from "./model.ts";

export type Parts = readonly [left: number, right: number];

interface Spelling {
  /** How many symbols it has. */
  length: number;
  /** Any two tokens that spell it. A symbol has none. */
  halves?: Parts;
  merges: (readonly [...Parts, rank: number])[];
}

/** The two parts of each token that the merges build, with every token after its own parts. */
export function partsOf(model: Model): Map<number, Parts> {
  const spellings = spellingsOf(model);
  const shortestFirst = [...spellings].sort(([, a], [, b]) => a.length - b.length);
  const longest = shortestFirst.at(-1)?.[1].length ?? 0;
  const kernel = newEncoderInstance();
  kernel.reserveMerges(model.merges.length / 3);
  kernel.reserveWord(longest + 1);
  const address = kernel.allocate(4 * longest);
  const word = new Uint32Array(kernel.memory.buffer, address, longest);
  const parts = new Map<number, Parts>();
  for (const [id, { length, halves, merges }] of shortestFirst) {
    if (!halves) continue;
    spell(id, spellings, word);
    const isPair = kernel.applyMerges(address, length) === 2;
    for (const [left, right, rank] of merges) {
      if (isPair && left === word[0] && right === word[1]) parts.set(id, [left, right]);
      kernel.setMerge(left, right, id, rank);
    }
  }
  return parts;
}

/** The alphabet, and each token that some chain of merges spells in it. */
function spellingsOf(model: Model): Map<number, Spelling> {
  const spellings = new Map<number, Spelling>();
  for (const id of alphabetIds(model)) spellings.set(id, { length: 1, merges: [] });
  // A merge may be listed before those of its own parts, so this repeats until it finds no more.
  for (let known = 0; known < spellings.size; ) {
    known = spellings.size;
    forEachMerge(model, (left, right, id) => {
      if (spellings.has(id)) return;
      const [first, second] = [spellings.get(left), spellings.get(right)];
      if (!first || !second) return;
      const length = first.length + second.length;
      spellings.set(id, { length, halves: [left, right], merges: [] });
    });
  }
  let index = 0;
  forEachMerge(model, (left, right, id) => {
    spellings.get(id)?.merges.push([left, right, model.ranks?.[index] ?? index]);
    index++;
  });
  return spellings;
}

/** Writes a token's symbols at the start of `word`. */
function spell(token: number, spellings: Map<number, Spelling>, word: Uint32Array): void {
  const pending = [token];
  for (let at = 0, id = pending.pop(); id !== undefined; id = pending.pop()) {
    const halves = spellings.get(id)?.halves;
    if (halves) pending.push(halves[1], halves[0]);
    else word[at++] = id;
  }
}
