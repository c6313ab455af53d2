import { charLength, codePointAt, decodeUtf8, encodeUtf8 } from "./utf8.ts";

/**
 * Decomposes text and sorts its marks, by counting. `String.normalize` sorts by insertion, which takes
 * minutes on a megabyte of marks unless they are in order already. This holds only their bytes.
 */
export function sortMarks(text: string, form: "NFD" | "NFKD"): string {
  const bytes = encodeUtf8(decomposeEach(text, form));
  const ranks = ranksOf(text, form);
  const sorted = bytes.slice();
  for (let start = 0; start < bytes.length; ) {
    // Each rank's place in this run of marks, once the bytes of the ranks before it are added up.
    const places: number[] = [];
    let end = start;
    for (; end < bytes.length; end += charLength(bytes[end])) {
      const rank = ranks.get(codePointAt(bytes, end));
      if (rank === undefined) break;
      places[rank] = (places[rank] ?? 0) + charLength(bytes[end]);
    }
    let next = start;
    places.forEach((size, rank) => {
      places[rank] = next;
      next += size;
    });
    for (let at = start; at < end; ) {
      const rank = ranks.get(codePointAt(bytes, at)) ?? 0;
      for (const stop = at + charLength(bytes[at]); at < stop; )
        sorted[places[rank]++] = bytes[at++];
    }
    start = end + (end < bytes.length ? charLength(bytes[end]) : 0);
  }
  return decodeUtf8(sorted);
}

/** Short stretches are quick to sort by insertion, and that keeps equal marks in their order. */
function decomposeEach(text: string, form: "NFD" | "NFKD"): string {
  return text.replace(/.{1,64}/gsu, (stretch) => stretch.normalize(form));
}

/** For each mark of the decomposed text: a number that rises with its combining class. */
function ranksOf(text: string, form: "NFD" | "NFKD"): Map<number, number> {
  const parts = [...new Set(text)].flatMap((char) => [...char.normalize(form)]);
  const marks = [...new Set(parts)].filter(reorders).sort(compareMarks);
  const ranks = new Map<number, number>();
  let rank = 0;
  for (const [i, mark] of marks.entries()) {
    if (i > 0 && swaps(mark, marks[i - 1])) rank++;
    ranks.set(mark.codePointAt(0) ?? 0, rank);
  }
  return ranks;
}

/** Whether a decomposed character has a combining class. U+0345 alone has the highest. */
export function reorders(char: string): boolean {
  return char === "\u0345" || swaps("\u0345", char);
}

function compareMarks(a: string, b: string): number {
  return Number(swaps(a, b)) - Number(swaps(b, a));
}

function swaps(first: string, second: string): boolean {
  return (first + second).normalize("NFD") !== first + second;
}
