import { Type } from "@uwdata/flechette";
import { RowLists } from "../table/joined-texts.ts";
import { type Rows, tooFewRows } from "../table/table.ts";
import { loadOffsets, texts } from "./texts.ts";
import { checkOffsets, loadNulls, type Reading, type Vector } from "./vectors.ts";

export const LISTS: number[] = [Type.List, Type.LargeList, Type.FixedSizeList];

/** The part of a vector that some rows of its batch reach. */
interface Reach {
  /** Row `i` has the values `[bounds[i], bounds[i + 1])`. */
  bounds: Float64Array;
  /** From the first of those values on, 1 for each that lies in a null list or struct. */
  isHidden: Uint8Array;
}

/** The texts of each row. `trail` is a vector of text, after the lists and structs that hold it. */
export async function* lists(
  reading: Reading,
  trail: Vector[],
  rows: Rows,
): AsyncGenerator<Uint8Array[][]> {
  const count = rows.to - rows.from;
  let reach: Reach = {
    bounds: new Float64Array(count + 1).map((_, i) => rows.from + i),
    isHidden: new Uint8Array(count),
  };
  for (const vector of trail.slice(0, -1)) reach = await reachBelow(reading, vector, reach);
  const { bounds, isHidden } = reach;
  const [from, to] = [bounds[0], bounds[count]];
  const leaf = trail[trail.length - 1];
  if (to > leaf.length) throw tooFewRows();

  const gathered = new RowLists();
  let [row, index] = [0, from];
  const endRows = (): void => {
    for (; row < count && bounds[row + 1] === index; row++) gathered.endRow();
  };
  endRows();
  yield gathered.take();
  if (from === to) return;
  for await (const { bytes, offsets } of texts(reading, [leaf], { ...rows, from, to })) {
    for (let i = 1; i < offsets.length; i++) {
      if (!isHidden[index++ - from]) gathered.add(bytes.subarray(offsets[i - 1], offsets[i]));
      endRows();
    }
    yield gathered.take();
  }
}

/** What the same rows reach of a list's or struct's children. */
async function reachBelow(reading: Reading, vector: Vector, reach: Reach): Promise<Reach> {
  const { type, length, children } = vector;
  const { bounds } = reach;
  const [from, to] = [bounds[0], bounds[bounds.length - 1]];
  if (from === to) return reach;
  if (to > length) throw tooFewRows();
  const isNull = await loadNulls(reading, vector);
  const isHidden = reach.isHidden.map((hidden, i) => hidden || Number(isNull(from + i)));
  if (type.typeId === Type.Struct) return { bounds, isHidden };

  const offsets =
    type.typeId === Type.FixedSizeList
      ? new Float64Array(to - from + 1).map((_, i) => (from + i) * type.stride)
      : await loadOffsets(reading, vector, from, to);
  checkOffsets(offsets, children[0].length);
  const below = new Uint8Array(offsets[to - from] - offsets[0]);
  for (const [i, hidden] of isHidden.entries()) {
    if (hidden) below.fill(1, offsets[i] - offsets[0], offsets[i + 1] - offsets[0]);
  }
  return { bounds: bounds.map((bound) => offsets[bound - from]), isHidden: below };
}
