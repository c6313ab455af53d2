import { HEAD_BYTES } from "../bytes/head.ts";

const LINE = /^([^\t]+)\t([1-9]\d*)$/;
/** Two runs of letters with a space between them, which no usual pattern takes for one word. */
const PHRASE = /[a-z\x80-\xff] [a-z\x80-\xff]/i;

/**
 * Whether a `.tsv` file starts as `count` and `merge` write it: with no header, and in the order of
 * the words or of their counts. A table of labelled sentences is neither.
 */
export function startsAsCounts(head: Buffer): boolean {
  const lines = head.toString("latin1").split("\n");
  if (lines.pop() !== "" && head.length < HEAD_BYTES) return false;
  const rows = lines.flatMap((line) => {
    const [, word, count] = LINE.exec(line) ?? [];
    const text = word && unescapeWord(word);
    return text === undefined || PHRASE.test(text) ? [] : { word: text, count: Number(count) };
  });
  if (rows.length === 0 || rows.length < lines.length) return false;
  const rest = rows.slice(1);
  return (
    rest.every(({ word }, before) => rows[before].word < word) ||
    rest.every(
      ({ word, count }, before) =>
        (rows[before].count - count || Number(rows[before].word < word)) > 0,
    )
  );
}

const UNESCAPES: Record<string, string> = { "\\\\": "\\", "\\t": "\t", "\\n": "\n", "\\r": "\r" };

export function unescapeWord(word: string): string {
  return word.replace(/\\[\\tnr]/g, (found) => UNESCAPES[found]);
}
