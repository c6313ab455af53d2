// Leaf pruning (arXiv 2512.03989). A leaf is a token that is no other token's part. The rarest leaf
// goes, the highest id on a tie, and each of its uses becomes one of both its parts. So a token that
// stays can still be built, which is not so if the rarest tokens are simply dropped.
import { idsOf, type Model } from "./model.ts";
import { type Parts, partsOf } from "./parts.ts";
import { checkSize, essentialIds, keepIds } from "./subset.ts";

/**
 * Prunes by how often some text uses each id. `oldIds` are those that stay, in rising order, and
 * `spare` of them are of no use to that text, even as parts.
 */
export function pruneModel(
  model: Model,
  uses: Float64Array,
  vocabSize: number,
): { pruned: Model; oldIds: number[]; spare: number } {
  checkSize(model, vocabSize);
  const [essential, parts] = [essentialIds(model), partsOf(model)];
  // An added token is found without its parts, so it lets go of them as an unused one would.
  const counts = uses.map((count, id) => (essential.has(id) ? 0 : count));
  // By the time that a token is a leaf, it has the uses of all that was built from it.
  for (const [id, pair] of [...parts].reverse())
    for (const part of pair) counts[part] += counts[id];
  const kept = new Set(idsOf(model));
  for (const id of leavesInOrder([...kept], parts, counts)) {
    if (kept.size === vocabSize) break;
    if (!essential.has(id)) kept.delete(id);
  }
  const oldIds = [...kept];
  const spare = oldIds.filter((id) => counts[id] === 0 && !essential.has(id)).length;
  return { pruned: keepIds(model, oldIds), oldIds, spare };
}

/** The counts no longer change, so one sort does the work of a heap. */
function* leavesInOrder(
  ids: number[],
  parts: Map<number, Parts>,
  counts: Float64Array,
): Generator<number> {
  const holders = new Uint32Array(counts.length);
  for (const pair of parts.values()) for (const part of pair) holders[part]++;
  const rarestFirst = (a: number, b: number): number => counts[a] - counts[b] || b - a;
  for (const next of ids.sort(rarestFirst)) {
    // A part that was passed over while it was held goes as soon as it is a leaf.
    const due = holders[next] === 0 ? [next] : [];
    for (let id = due.shift(); id !== undefined; id = due.sort(rarestFirst).shift()) {
      yield id;
      for (const part of parts.get(id) ?? []) {
        if (--holders[part] === 0 && rarestFirst(part, next) < 0) due.push(part);
      }
    }
  }
}
