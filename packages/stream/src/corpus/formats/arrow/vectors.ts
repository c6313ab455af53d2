import { batchType, Column, type DataType, Type } from "@uwdata/flechette";
import { copyBytes } from "../../bytes/stored-bytes.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { loadCodec } from "../table/codecs.ts";
import { checkBlockSize, type TableFile } from "../table/table-file.ts";
import type { StoredBatch } from "./messages.ts";

type Role = "validity" | "offsets" | "sizes" | "values" | "typeIds";
type Span = StoredBatch["buffers"][number];
type Values = InstanceType<ReturnType<typeof batchType>>;

/** Where a batch keeps one field. */
export interface Vector {
  type: DataType;
  length: number;
  nullCount: number;
  buffers: Partial<Record<Role, Span>>;
  /** The text that string views point at. */
  data: Span[];
  children: Vector[];
}

/** A batch of a file, being read. */
export interface Reading {
  file: TableFile;
  batch: StoredBatch;
  needs: ReadNeeds;
  /** Whether strings are left as bytes, so that bad ones can be found. */
  isRaw?: boolean;
}

export const STRINGS: number[] = [Type.Utf8, Type.LargeUtf8, Type.Binary, Type.LargeBinary];
export const VIEWS: number[] = [Type.Utf8View, Type.BinaryView];

const NOT_COMPRESSED = -1n;
const AS_BYTES: Record<number, number | undefined> = {
  [Type.Utf8]: Type.Binary,
  [Type.LargeUtf8]: Type.LargeBinary,
  [Type.Utf8View]: Type.BinaryView,
};
const MAX_INLINE_BYTES = 12;
const OPTIONS = { useDate: true, useBigInt: true, useMap: true };

/** All the batches of a file usually share one dictionary of texts. */
let lastDictionary: { key: StoredBatch[]; entries: Column<unknown> } | undefined;

/** Finds the buffers of every field, which lie in the schema's order and carry no names. */
export function vectorsOf(types: DataType[], batch: StoredBatch): Vector[] {
  let [node, buffer, view] = [0, 0, 0];
  function visit(type: DataType): Vector {
    const counts = batch.nodes[node++];
    const buffers = Object.fromEntries(
      rolesOf(type).map((role) => [role, batch.buffers[buffer++]]),
    );
    const count = VIEWS.includes(type.typeId) ? batch.variadicCounts[view++] : 0;
    const data = batch.buffers.slice(buffer, buffer + count);
    buffer += count;
    const children = "children" in type ? type.children.map((child) => visit(child.type)) : [];
    return { type, ...counts, buffers, data, children };
  }
  const vectors = types.map(visit);
  if (node !== batch.nodes.length || buffer !== batch.buffers.length) {
    throw new Error("a batch does not match the schema");
  }
  return vectors;
}

function rolesOf(type: DataType): Role[] {
  if (STRINGS.includes(type.typeId)) return ["validity", "offsets", "values"];
  switch (type.typeId) {
    case Type.Null:
    case Type.RunEndEncoded:
      return [];
    case Type.Struct:
    case Type.FixedSizeList:
      return ["validity"];
    case Type.List:
    case Type.LargeList:
    case Type.Map:
      return ["validity", "offsets"];
    case Type.ListView:
    case Type.LargeListView:
      return ["validity", "offsets", "sizes"];
    case Type.Union:
      return type.mode ? ["typeIds", "offsets"] : ["typeIds"];
    default:
      return ["validity", "values"];
  }
}

/** A buffer, decompressed, in memory of its own so that it is aligned for any array. */
export async function loadBuffer(reading: Reading, span: Span | undefined): Promise<Uint8Array> {
  if (!span || span.start === span.end) return new Uint8Array(0);
  const { file, batch, needs } = reading;
  checkBlockSize(file, span.end - span.start, needs);
  const stored = await copyBytes(file, span.start, span.end);
  if (batch.codec === undefined) return new Uint8Array(stored);
  const size = stored.readBigInt64LE();
  if (size === NOT_COMPRESSED) return new Uint8Array(stored.subarray(8));
  checkBlockSize(file, Number(size), needs);
  const bytes = new Uint8Array(Number(size));
  if (size > 0) (await loadCodec(batch.codec, file))(stored.subarray(8), bytes);
  return bytes;
}

/** Tells the rows in which a vector is null. */
export async function loadNulls(
  reading: Reading,
  vector: Vector,
): Promise<(row: number) => boolean> {
  if (vector.nullCount === 0) return () => false;
  const bits = await loadBuffer(reading, vector.buffers.validity);
  checkNulls(vector, bits);
  return (row) => !hasBit(bits, row);
}

/** A flipped bit here would drop a row, and the count of nulls is all that can tell. */
function checkNulls({ length, nullCount }: Vector, bits: Uint8Array): void {
  if (8 * bits.length < length) throw new Error("a column's nulls are cut short");
  let nulls = 0;
  for (let row = 0; row < length; row++) if (!hasBit(bits, row)) nulls++;
  if (nulls !== nullCount) throw new Error("a column has another number of nulls than it says");
}

/** A vector of any type, whole. */
export async function loadValues(reading: Reading, vector: Vector): Promise<Values> {
  const { type, length, nullCount } = vector;
  const data: Uint8Array[] = [];
  for (const span of vector.data) {
    data.push(await loadBuffer(reading, span));
    checkBlockSize(
      reading.file,
      data.reduce((sum, part) => sum + part.length, 0),
      reading.needs,
    );
  }
  const children = await Promise.all(vector.children.map((child) => loadValues(reading, child)));
  const arrays: Partial<Record<Role, Uint8Array>> = {};
  for (const [role, span] of Object.entries(vector.buffers)) {
    const { buffer, byteLength } = await loadBuffer(reading, span);
    const View = arrayTypeOf(type, role);
    const count = Math.floor(byteLength / View.BYTES_PER_ELEMENT);
    arrays[role as Role] = new View(buffer as ArrayBuffer, 0, count);
  }
  checkBounds(vector, arrays, data);
  const [runEnds, runValues] = children;
  if (type.typeId === Type.RunEndEncoded && length > 0) {
    const lastEnd = Number(runEnds.at(runEnds.length - 1));
    if (!(lastEnd >= length && runValues.length >= runEnds.length)) throw outsideColumn();
  }
  const typeId = (reading.isRaw && AS_BYTES[type.typeId]) || type.typeId;
  const Batch = batchType({ ...type, typeId } as DataType, OPTIONS);
  const values = new Batch({ type, length, nullCount, data, children, ...arrays });
  if (type.typeId !== Type.Dictionary) return values;
  const entries = await loadDictionary(reading, type);
  // flechette's own look-up would make an object of every entry first.
  values.value = (row: number): unknown => {
    const key = Number(values.key(row));
    if (!(key >= 0 && key < entries.length)) throw new Error("a key is not in its dictionary");
    return entries.at(key);
  };
  return values;
}

async function loadDictionary(
  reading: Reading,
  { id, dictionary }: Extract<DataType, { typeId: -1 }>,
): Promise<Column<unknown>> {
  const key = reading.batch.dictionaries.get(id) ?? [];
  if (reading.isRaw && lastDictionary?.key === key) return lastDictionary.entries;
  const parts = key.map((batch) =>
    loadValues({ ...reading, batch }, vectorsOf([dictionary], batch)[0]),
  );
  const entries = new Column(await Promise.all(parts), dictionary);
  if (reading.isRaw) lastDictionary = { key, entries };
  return entries;
}

/** flechette would cut short a value that lies outside its buffer, and say nothing. */
function checkBounds(
  vector: Vector,
  { validity, offsets, sizes, values }: Partial<Record<Role, Uint8Array>>,
  data: Uint8Array[],
): void {
  const { type, length, nullCount, children } = vector;
  if (nullCount > 0 && validity) checkNulls(vector, validity);
  if (offsets && !sizes && type.typeId !== Type.Union && length > 0) {
    if (offsets.length <= length) throw outsideColumn();
    checkOffsets(offsets.subarray(0, length + 1), values?.length ?? children[0].length);
  }
  if (!values || !VIEWS.includes(type.typeId)) return;
  // A view is a length, then a short text itself, or four bytes of a long one and where it lies.
  const words = new Uint32Array(values.buffer, 0, 4 * length);
  for (let row = 0; row < length; row++) {
    if (words[4 * row] <= MAX_INLINE_BYTES || (nullCount > 0 && validity && !hasBit(validity, row)))
      continue;
    if (!(words[4 * row + 3] + words[4 * row] <= data[words[4 * row + 2]]?.length))
      throw outsideColumn();
  }
}

export function checkOffsets(offsets: Iterable<number>, limit: number): void {
  let before = 0;
  for (const offset of offsets) {
    if (offset < before || offset > limit) throw outsideColumn();
    before = offset;
  }
}

function outsideColumn(): Error {
  return new Error("a value lies outside its column");
}

function hasBit(bits: Uint8Array, index: number): boolean {
  return (bits[index >> 3] & (1 << (index & 7))) !== 0;
}

export function arrayTypeOf(type: DataType, role: string): Uint8ArrayConstructor {
  // A union's type has a member of this name too, which is no kind of array.
  if (role === "typeIds") return Uint8Array;
  const stored: object = type.typeId === Type.Dictionary ? type.indices : type;
  const arrays = stored as Record<string, Uint8ArrayConstructor | undefined>;
  return arrays[role === "sizes" ? "offsets" : role] ?? Uint8Array;
}
