/** A seeded source of numbers from 0 up to 1. */
export function random(seed: number): () => number {
  let state = seed;
  return () => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return state / 2 ** 32;
  };
}

/** Lines of made-up words, a few of them common and most of them rare. */
export function prose(seed: number, bytes: number): string {
  const next = random(seed);
  const words: string[] = [];
  for (let length = 0; length < bytes; length += words[words.length - 1].length) {
    const rank = Math.floor(200_000 ** next());
    const word = (Math.imul(rank, 2654435761) >>> 4)
      .toString(26)
      .replace(/\d/g, (d) => "qrstuvwxyé"[d]);
    words.push(word + (next() < 0.1 ? ".\n" : " "));
  }
  return words.join("");
}
