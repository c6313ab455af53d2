/**
 * Decomposes text and sorts its marks, in O(n log n). `String.normalize` sorts by insertion, which
 * takes minutes on a megabyte of marks unless they are in order already.
 */
export function sortMarks(text: string, form: "NFD" | "NFKD"): string {
  const chars = [...text].flatMap((char) => [...char.normalize(form)]);
  const marks = [...new Set(chars)].filter(reorders).sort(compareMarks);
  const ranks = new Map<string, number>();
  let rank = 0;
  marks.forEach((mark, i) => {
    if (i > 0 && swaps(mark, marks[i - 1])) rank++;
    ranks.set(mark, rank);
  });
  const rankOf = (mark: string): number => ranks.get(mark) ?? 0;
  const runs: string[][] = [[]];
  for (const char of chars) {
    if (ranks.has(char)) runs[runs.length - 1].push(char);
    else runs.push([char], []);
  }
  return runs.map((run) => run.sort((a, b) => rankOf(a) - rankOf(b)).join("")).join("");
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
