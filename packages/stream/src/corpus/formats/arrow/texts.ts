import { Type } from "@uwdata/flechette";
import { FileWindow } from "../table/file-window.ts";
import { packTexts, type Rows, type Texts } from "../table/table.ts";
import { checkBlockSize } from "../table/table-file.ts";
import type { StoredBatch } from "./messages.ts";
import {
  arrayTypeOf,
  dictionaryOf,
  loadBuffer,
  loadNulls,
  type Reading,
  STRINGS,
  type Vector,
  VIEWS,
} from "./vectors.ts";

type TextAt = (row: number) => Uint8Array | null;

const VIEW_BYTES = 16;
const MAX_INLINE_BYTES = 12;

/** All the batches of a file usually share one dictionary. */
let lastDictionary: { key: StoredBatch[] | undefined; textAt: TextAt } | undefined;

/** `trail` is a vector of text, after the structs that hold it. */
export async function* texts(reading: Reading, trail: Vector[], rows: Rows): AsyncGenerator<Texts> {
  const vector = trail[trail.length - 1];
  const structs = trail.slice(0, -1);
  const { chunkBytes } = reading.needs;
  const isPlain = STRINGS.includes(vector.type.typeId);
  const nullable = (isPlain ? trail : structs).filter(({ nullCount }) => nullCount > 0);
  const nulls = await Promise.all(nullable.map((each) => loadNulls(reading, each)));
  const isNull = (row: number): boolean => nulls.some((test) => test(row));
  if (!isPlain) {
    const textAt = await loadTexts(reading, vector);
    return yield* packTexts(
      rows.from,
      rows.to,
      (row) => (isNull(row) ? null : textAt(row)),
      chunkBytes,
    );
  }
  let first = rows.from;
  for await (const run of runsOf(reading, vector, rows)) {
    const { bytes, offsets } = run;
    // A null may have bytes of its own, which are not text.
    const textAt: TextAt = (i) =>
      isNull(first + i) ? null : bytes.subarray(offsets[i], offsets[i + 1]);
    yield* nulls.length > 0 ? packTexts(0, offsets.length - 1, textAt, chunkBytes) : [run];
    first += offsets.length - 1;
  }
}

/** Unless it is compressed, only the text of these rows is read, and a little at a time. */
async function* runsOf(
  reading: Reading,
  vector: Vector,
  { from, to }: Rows,
): AsyncGenerator<Texts> {
  const { file, batch, needs } = reading;
  const span = vector.buffers.values ?? { start: 0, end: 0 };
  const whole = batch.codec === undefined ? undefined : await loadBuffer(reading, span);
  const offsets = await loadOffsets(
    reading,
    vector,
    from,
    to,
    whole?.length ?? span.end - span.start,
  );
  const window = new FileWindow(file);
  try {
    for (let first = 0, end = 1; first < to - from; first = end++) {
      while (end < to - from && offsets[end + 1] - offsets[first] <= needs.chunkBytes) end++;
      const [start, last] = [offsets[first], offsets[end]];
      checkBlockSize(file, last - start, needs);
      const bytes =
        whole?.subarray(start, last) ??
        (await window.read(span.start + start, span.start + last, span.start + offsets[to - from]));
      const shifted = new Uint32Array(end - first + 1);
      for (let i = first; i <= end; i++) shifted[i - first] = offsets[i] - start;
      yield { bytes, offsets: shifted };
    }
  } finally {
    window.release();
  }
}

/** The bounds of rows `[from, to)`, which must rise and stay within `limit`. */
async function loadOffsets(
  reading: Reading,
  { type, buffers }: Vector,
  from: number,
  to: number,
  limit: number,
): Promise<Float64Array> {
  const width = arrayTypeOf(type, "offsets").BYTES_PER_ELEMENT;
  const { start, end } = buffers.offsets ?? { start: 0, end: 0 };
  const isPacked = reading.batch.codec !== undefined;
  const part = { start: start + from * width, end: Math.min(end, start + (to + 1) * width) };
  const bytes = await loadBuffer(reading, isPacked ? { start, end } : part);
  const view = new DataView(bytes.buffer, isPacked ? from * width : 0, (to - from + 1) * width);
  const offsets = new Float64Array(to - from + 1);
  for (let i = 0, before = 0; i < offsets.length; before = offsets[i++]) {
    const high = width === 8 ? view.getUint32(8 * i + 4, true) * 2 ** 32 : 0;
    offsets[i] = high + view.getUint32(width * i, true);
    if (offsets[i] < before || offsets[i] > limit) {
      throw new Error("a text lies outside its column");
    }
  }
  return offsets;
}

/** A vector of text in any layout, whole. */
async function loadTexts(reading: Reading, vector: Vector): Promise<TextAt> {
  const { type, length } = vector;
  if (type.typeId === Type.Null || length === 0) return () => null;
  const isNull = await loadNulls(reading, vector);
  const values = await loadBuffer(reading, vector.buffers.values);
  let textAt: TextAt;
  if (VIEWS.includes(type.typeId)) textAt = await loadViews(reading, vector, values);
  else if (type.typeId === Type.Dictionary) {
    const keys = new (arrayTypeOf(type, "values"))(values.buffer as ArrayBuffer, 0, length);
    const entryAt = await loadDictionary(
      reading.batch.dictionaries.get(type.id),
      dictionaryOf(reading, type),
    );
    textAt = (row) => entryAt(Number(keys[row]));
  } else {
    const offsets = await loadOffsets(reading, vector, 0, length, values.length);
    textAt = (row) => values.subarray(offsets[row], offsets[row + 1]);
  }
  return (row) => (isNull(row) ? null : textAt(row));
}

/** A view is a length, then a short text itself, or four bytes of a long one and where it lies. */
async function loadViews(reading: Reading, vector: Vector, views: Uint8Array): Promise<TextAt> {
  const data: Uint8Array[] = [];
  let total = 0;
  for (const span of vector.data) {
    data.push(await loadBuffer(reading, span));
    total += data[data.length - 1].length;
    checkBlockSize(reading.file, total, reading.needs);
  }
  const words = new Uint32Array(views.buffer, 0, 4 * vector.length);
  return (row) => {
    const length = words[4 * row];
    const isInline = length <= MAX_INLINE_BYTES;
    const start = isInline ? VIEW_BYTES * row + 4 : words[4 * row + 3];
    const text = (isInline ? views : data[words[4 * row + 2]])?.subarray(start, start + length);
    if (text?.length !== length) throw new Error("a text lies outside its column");
    return text;
  };
}

async function loadDictionary(
  key: StoredBatch[] | undefined,
  parts: [Reading, Vector][],
): Promise<TextAt> {
  if (lastDictionary && lastDictionary.key === key) return lastDictionary.textAt;
  const loaded = await Promise.all(parts.map((part) => loadTexts(...part)));
  const lengths = parts.map(([, vector]) => vector.length);
  const textAt: TextAt = (entry) => {
    for (let part = 0, row = entry; part < loaded.length && row >= 0; row -= lengths[part++]) {
      if (row < lengths[part]) return loaded[part](row);
    }
    throw new Error("a key is not in its dictionary");
  };
  lastDictionary = { key, textAt };
  return textAt;
}
