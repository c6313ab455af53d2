import { assembleColumn } from "hyparquet/src/assemble.js";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { Reader } from "../../documents/reader.ts";
import { RowLists } from "../table/joined-texts.ts";
import { NullAt, packTexts, type Rows, type Table, type Texts } from "../table/table.ts";
import { checkBlockSize, type TableFile } from "../table/table-file.ts";
import { tableReader } from "../table/table-reader.ts";
import { type Column, isRepeated, type Leaf, nodeOf, textsInLists } from "./columns.ts";
import { type Footer, readFooter } from "./footer.ts";
import { type DecodedPage, LeafDecoder, PARSERS } from "./leaf-decoder.ts";
import { encodingOf, type Page, wrongCount } from "./page.ts";
import { Pages } from "./pages.ts";
import { plainTexts } from "./plain-texts.ts";

/** Some rows of a column, to be read. */
interface Task extends Rows {
  file: TableFile;
  stored: Footer["groups"][number];
  column: Column;
  needs: ReadNeeds;
}

type WholeLeaf = Omit<DecodedPage, "values"> & { skipped: number; data: DecodedPage["values"][] };

export const reader: Reader = tableReader("Parquet", async (file, room): Promise<Table<Column>> => {
  const { columns, groups } = await readFooter(file, room);
  const taskOf = (column: Column, rows: Rows, needs: ReadNeeds): Task => {
    return { ...rows, file, stored: groups[rows.group], column, needs };
  };
  return {
    columns,
    fields: columns.flatMap((column) => [column, ...textsInLists(column)]),
    groups,
    hasSerialLists: true,
    texts: (...call) => texts(taskOf(...call)),
    lists: (...call) => lists(taskOf(...call)),
    values(...call) {
      const task = taskOf(...call);
      const node = nodeOf(task.column);
      return node.children.length > 0 || isRepeated(node) ? nestedValues(task) : values(task);
    },
  };
});

function texts(task: Task): AsyncIterable<Texts> {
  const maxLevel = getMaxDefinitionLevel(task.column.trail);
  return eachPage(task, true, async (page, from, to, pages, decoder) => {
    if (encodingOf(page) === "PLAIN") {
      const { bytes, offsets } = plainTexts(page, await pages.bodyOf(page), maxLevel);
      return [{ bytes, offsets: offsets.subarray(from, to + 1) }];
    }
    const rows = withNulls(await decoder.decode(page), new Array(maxLevel).fill(null));
    return packTexts(from, to, (row) => rows[row] as Uint8Array | null, task.needs.chunkBytes);
  });
}

/** A row starts at each repetition level of 0, so the pages before the first row are read too. */
async function* lists(task: Task): AsyncGenerator<Uint8Array[][]> {
  const { file, stored, column, needs, from, to } = task;
  const [leaf] = column.leaves;
  const maxLevel = getMaxDefinitionLevel(leaf.trail);
  const pages = new Pages(file, stored.chunks[leaf.index], needs, to / stored.rows);
  const decoder = new LeafDecoder(pages, leaf, true);
  const gathered = new RowLists();
  let row = -1;
  try {
    for await (const page of pages.between(0, Infinity)) {
      const { values, definitionLevels, repetitionLevels } = await decoder.decode(page);
      checkLevels(definitionLevels, maxLevel, values.length);
      for (let at = 0, next = 0; at < repetitionLevels.length; at++) {
        if (repetitionLevels[at] === 0 && row++ >= from) gathered.endRow();
        if (row === stored.rows) throw tooManyRows();
        if (row === to) return yield gathered.take();
        if (definitionLevels[at] < maxLevel) continue;
        if (row >= from) gathered.add(values[next] as Uint8Array);
        next++;
      }
      yield gathered.take();
    }
    if (row >= from) gathered.endRow();
    yield gathered.take();
  } finally {
    pages.release();
  }
}

function checkLevels(levels: ArrayLike<number>, maxLevel: number, values: number): void {
  let defined = 0;
  for (let at = 0; at < levels.length; at++) {
    if (levels[at] > maxLevel) throw new Error("a page has an impossible level");
    if (levels[at] === maxLevel) defined++;
  }
  if (defined !== values) throw wrongCount();
}

function tooManyRows(): Error {
  return new Error("a column has more rows than it should");
}

function values(task: Task): AsyncIterable<unknown[]> {
  const nulls = task.column.trail.flatMap(({ element }, depth) =>
    depth > 0 && element.repetition_type !== "REQUIRED" ? [new NullAt(depth)] : [],
  );
  return eachPage(task, false, async (page, from, to, _pages, decoder) => [
    withNulls(await decoder.decode(page), nulls).slice(from, to),
  ]);
}

/** Walks a column that has one value a row. `from` and `to` are the rows wanted of a page. */
async function* eachPage<T>(
  task: Task,
  isRaw: boolean,
  read: (
    page: Page,
    from: number,
    to: number,
    pages: Pages,
    decoder: LeafDecoder,
  ) => Promise<Iterable<T>>,
): AsyncGenerator<T> {
  const { file, stored, column, needs, from, to } = task;
  const [leaf] = column.leaves;
  const pages = new Pages(file, stored.chunks[leaf.index], needs, to / stored.rows);
  const decoder = new LeafDecoder(pages, leaf, isRaw);
  try {
    for await (const page of pages.between(from, to)) {
      if (page.to > stored.rows) throw tooManyRows();
      const last = Math.min(to, page.to) - page.from;
      yield* await read(page, Math.max(0, from - page.from), last, pages, decoder);
    }
  } finally {
    pages.release();
  }
}

/** A row's definition level says whether it has a value, or else which of `nulls` it is. */
function withNulls({ values, definitionLevels }: DecodedPage, nulls: unknown[]): unknown[] {
  if (nulls.length === 0) return Array.from<unknown>(values);
  checkLevels(definitionLevels, nulls.length, values.length);
  let next = 0;
  return Array.from(definitionLevels, (level) =>
    level < nulls.length ? nulls[level] : values[next++],
  );
}

/** A list's rows may span pages, so its leaves are read for the whole row group. */
async function* nestedValues(task: Task): AsyncGenerator<unknown[]> {
  const { column, from, to } = task;
  const leaves = new Map<string, WholeLeaf>();
  for (const leaf of column.leaves) {
    leaves.set(nodeOf(leaf).path.join("."), await wholeLeaf(task, leaf));
  }
  // The structs above it, without their other fields.
  const top = column.trail.slice(1).reduceRight((child, node) => ({ ...node, children: [child] }));
  const keys = nodeOf(column).path;
  yield assembleColumn(top, leaves, PARSERS, from, to).map((row) => {
    let value = row;
    for (let depth = 1; depth < keys.length; depth++) {
      if (value === null) return new NullAt(depth);
      value = value[keys[depth]];
    }
    return value;
  });
}

async function wholeLeaf({ file, stored, needs }: Task, leaf: Leaf): Promise<WholeLeaf> {
  const chunk = stored.chunks[leaf.index];
  checkBlockSize(file, chunk.unpackedBytes, needs);
  const pages = new Pages(file, chunk, needs, 1);
  const decoder = new LeafDecoder(pages, leaf, false);
  const decoded: DecodedPage[] = [];
  for await (const page of pages.between(0, Infinity)) decoded.push(await decoder.decode(page));
  pages.release();
  const levels = (kind: "definitionLevels" | "repetitionLevels"): Uint8Array =>
    Buffer.concat(decoded.map((page) => Uint8Array.from(page[kind])));
  return {
    skipped: 0,
    data: decoded.map((page) => page.values),
    definitionLevels: levels("definitionLevels"),
    repetitionLevels: levels("repetitionLevels"),
  };
}
