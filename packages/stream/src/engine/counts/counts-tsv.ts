// Counts as text: on each line a word, a tab and a count, with \\ \t \n \r as escapes in the word.
import { isUtf8 } from "node:buffer";
import { PairmillError } from "@pairmill/core";
import { type Counts, formatCount } from "@pairmill/core/internal";
import { unescapeWord } from "../../corpus/plan/counts-as-text.ts";
import { showLocation } from "../../storage/location.ts";
import { ENTRY_BYTES, type Entry, latin1, SORT_BYTES, sortedBlocks } from "./entries.ts";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const BOM = "\xef\xbb\xbf";
/** A name for the counts' column, and not a program's word for a missing number. */
const HEADING = /^(?!(?:nan?|inf|infinity|null|none)$)[a-z_ ]+$/i;
const MAX_LINE_BYTES = 2 ** 24;

export async function* formatTsv(groups: AsyncIterable<Entry[]>): AsyncGenerator<Uint8Array> {
  let isFirst = true;
  for await (const entries of groups) {
    let text = "";
    for (const [word, count] of entries) {
      // A reader drops one byte-order mark, so a word that starts with U+FEFF needs another.
      if (isFirst && word.startsWith(BOM)) text = BOM;
      isFirst = false;
      text += `${word.replace(/[\\\t\n\r]/g, (char) => ESCAPES[char])}\t${count}\n`;
    }
    yield Buffer.from(text, "latin1");
  }
}

/** Reads words in any order, repeats too, as sorted runs that take about `SORT_BYTES` of memory. */
export async function* parseTsv(
  location: string,
  chunks: AsyncIterable<Uint8Array>,

  note: (message: string) => void,
): AsyncGenerator<{ counts: Counts; words: number }> {
  let counts = new Map<string, number>();
  let [lineNumber, bytes, words, isFirst] = [0, 0, 0, true];
  const fail = (problem: string): PairmillError =>
    new PairmillError(
      "INVALID_RECORD",
      `${showLocation(location)}, line ${formatCount(lineNumber)}: ${problem}`,
      {
        hint: "each line must be UTF-8: a word, a tab, and a whole number below 2^53 in plain digits",
      },
    );
  const add = (raw: string): void => {
    const line = ++lineNumber === 1 && raw.startsWith(BOM) ? raw.slice(BOM.length) : raw;
    if (/^[ \t\r]*$/.test(line)) return;
    if (/\t\d+\r[^\r]/.test(line)) throw fail("lines end in \\r alone; they must end in \\n");
    // A word may begin with tabs or be made of them. One further in is a third column.
    if (/[^ \t\r]\t.*\t/s.test(line)) throw fail("more than two columns; write a tab as \\t");
    const tab = line.lastIndexOf("\t");
    const digits = line.slice(tab + 1).trim();
    const isHeader = isFirst && tab > 0 && HEADING.test(digits);
    isFirst = false;
    if (isHeader) {
      note(`took the first line of ${showLocation(location)} for a header`);
      return;
    }
    if (/[\x80-\xff]/.test(line) && !isUtf8(Buffer.from(line, "latin1"))) throw fail("not UTF-8");
    if (tab <= 0) throw fail(tab < 0 ? "no tab" : "no word");
    const count = Number(digits);
    if (!/^\d+$/.test(digits) || !Number.isSafeInteger(count))
      throw fail(`${JSON.stringify(digits.slice(0, 40))} is not a count`);
    const word = unescapeWord(line.slice(0, tab));
    if (count > 0) counts.set(word, (counts.get(word) ?? 0) + count);
    words += count;
    bytes += line.length + ENTRY_BYTES;
  };
  let rest = "";
  for await (const chunk of chunks) {
    const lines = (rest + latin1(chunk)).split("\n");
    rest = lines.pop() ?? "";
    lines.forEach(add);
    if (rest.length > MAX_LINE_BYTES) throw fail("the next line is over 16 MiB");
    if (bytes < SORT_BYTES) continue;
    yield { counts: sortedBlocks(counts), words };
    counts = new Map();
    bytes = words = 0;
  }
  add(rest);
  yield { counts: sortedBlocks(counts), words };
}
