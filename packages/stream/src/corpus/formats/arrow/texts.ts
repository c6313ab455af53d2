import { FileWindow } from "../table/file-window.ts";
import { packTexts, type Rows, type Texts } from "../table/table.ts";
import { checkBlockSize } from "../table/table-file.ts";
import {
  arrayTypeOf,
  checkOffsets,
  loadBuffer,
  loadNulls,
  loadValues,
  type Reading,
  STRINGS,
  type Vector,
} from "./vectors.ts";

type TextAt = (row: number) => Uint8Array | null;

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
    const values = await loadValues({ ...reading, isRaw: true }, vector);
    const textAt: TextAt = (row) => (isNull(row) ? null : values.at(row));
    return yield* packTexts(rows.from, rows.to, textAt, chunkBytes);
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
  const offsets = await loadOffsets(reading, vector, from, to);
  checkOffsets(offsets, whole?.length ?? span.end - span.start);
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

/** The bounds of rows `[from, to)`. */
export async function loadOffsets(
  reading: Reading,
  { type, buffers }: Vector,
  from: number,
  to: number,
): Promise<Float64Array> {
  const width = arrayTypeOf(type, "offsets").BYTES_PER_ELEMENT;
  const { start, end } = buffers.offsets ?? { start: 0, end: 0 };
  const isCompressed = reading.batch.codec !== undefined;
  const part = { start: start + from * width, end: Math.min(end, start + (to + 1) * width) };
  const bytes = await loadBuffer(reading, isCompressed ? { start, end } : part);
  const view = new DataView(bytes.buffer, isCompressed ? from * width : 0, (to - from + 1) * width);
  return new Float64Array(to - from + 1).map((_, i) => {
    const high = width === 8 ? view.getUint32(8 * i + 4, true) * 2 ** 32 : 0;
    return high + view.getUint32(width * i, true);
  });
}
