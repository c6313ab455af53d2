// Counts as text: on each line a word, a tab and a count, with \\ \t \n \r as escapes in the word.
import { isUtf8 } from "node:buffer";
import { PairmillError } from "@pairmill/core";
import { BlockReader, BlockWriter, type Counts, formatCount } from "@pairmill/core/internal";
import { showLocation } from "../storage/location.ts";

// Words are held as latin1 strings of their bytes, which sort in byte order.
const ESCAPES: Record<string, string> = { "\\": "\\\\", "\t": "\\t", "\n": "\\n", "\r": "\\r" };
const UNESCAPES: Record<string, string> = { "\\\\": "\\", "\\t": "\t", "\\n": "\n", "\\r": "\r" };
const BOM = "\xef\xbb\xbf";
/** A name for the counts' column, and not a program's word for a missing number. */
const HEADING = /^(?!(?:nan?|inf|infinity|null|none)$)[a-z_ ]+$/i;
const MAX_LINE_BYTES = 2 ** 24;
/** What a word costs in a Map, beyond its bytes. */
export const ENTRY_BYTES = 100;

export type Entry = [word: string, count: number];

const latin1 = (bytes: Uint8Array): string =>
  Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length).toString("latin1");

/** The entries of each block. */
export async function* entriesOf(counts: Counts): AsyncGenerator<Entry[]> {
  for await (const block of counts) {
    const text = latin1(block);
    const entries: Entry[] = [];
    for (const reader = new BlockReader(block); reader.next(); ) {
      entries.push([text.slice(reader.start, reader.end), reader.count]);
    }
    yield entries;
  }
}

export async function* formatTsv(
  groups: AsyncIterable<Entry[]> | Iterable<Entry[]>,
): AsyncGenerator<Uint8Array> {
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

/** The commonest words, commonest first; ties are in byte order. */
export async function topEntries(groups: AsyncIterable<Entry[]>, top: number): Promise<Entry[]> {
  let best: Entry[] = [];
  let floor = 0;
  const trim = (): void => {
    best = best.sort((a, b) => b[1] - a[1]).slice(0, top);
    if (best.length === top) floor = best[top - 1][1];
  };
  for await (const entries of groups) {
    // A copy, as a slice would keep its whole block alive.
    for (const [word, count] of entries)
      if (count > floor) best.push([latin1(Buffer.from(word, "latin1")), count]);
    if (best.length >= 2 * top) trim();
  }
  trim();
  return best;
}

/** Reads words in any order, repeats too, as sorted runs that take about `runBytes` of memory. */
export async function* parseTsv(
  location: string,
  chunks: AsyncIterable<Uint8Array>,
  runBytes: number,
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
    const word = line.slice(0, tab).replace(/\\[\\tnr]/g, (found) => UNESCAPES[found]);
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
    if (bytes < runBytes) continue;
    yield { counts: sortedBlocks(counts), words };
    counts = new Map();
    bytes = words = 0;
  }
  add(rest);
  yield { counts: sortedBlocks(counts), words };
}

export function* sortedBlocks(counts: Map<string, number>): Generator<Uint8Array> {
  const writer = new BlockWriter();
  for (const word of [...counts.keys()].sort()) {
    writer.add(Buffer.from(word, "latin1"), 0, word.length, counts.get(word) ?? 0);
    if (writer.isFull) yield writer.take();
  }
  yield writer.take();
}
