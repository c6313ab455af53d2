// Leaf pruning as its rule is worded, on strings. Single characters are the alphabet.

/** The two parts that a token's own characters merge into last, if they reach it. */
export function twinParts(token: string, merges: string[][]): string[] | undefined {
  let parts = [...token];
  for (;;) {
    const at = (pair) => parts.findIndex((part, i) => part === pair[0] && parts[i + 1] === pair[1]);
    const merge = merges.find((pair) => at(pair) >= 0);
    if (!merge) return undefined;
    if (parts.length === 2) return parts;
    parts = parts.toSpliced(at(merge), 2, merge.join(""));
  }
}

/** The tokens that stay. `uses` is by id. */
export function twinPrune(tokens: string[], merges: string[][], uses: number[], size: number) {
  const counts = new Map(tokens.map((token, id) => [token, uses[id]]));
  const parts = new Map(tokens.map((token) => [token, twinParts(token, merges) ?? []]));
  while (counts.size > size) {
    const kept = [...counts.keys()];
    const held = kept.flatMap((token) => parts.get(token));
    const leaves = kept.filter((token) => token.length > 1 && !held.includes(token));
    const [leaf] = leaves.reverse().sort((a, b) => counts.get(a) - counts.get(b));
    for (const part of parts.get(leaf)) counts.set(part, counts.get(part) + counts.get(leaf));
    counts.delete(leaf);
  }
  return [...counts.keys()];
}
