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
}

export const STRINGS: number[] = [Type.Utf8, Type.LargeUtf8, Type.Binary, Type.LargeBinary];
export const VIEWS: number[] = [Type.Utf8View, Type.BinaryView];

const NOT_PACKED = -1n;
const OPTIONS = { useDate: true, useBigInt: true, useMap: true };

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

/** A buffer, unpacked, in memory of its own so that it is aligned for any array. */
export async function loadBuffer(reading: Reading, span: Span | undefined): Promise<Uint8Array> {
  if (!span || span.start === span.end) return new Uint8Array(0);
  const { file, batch, needs } = reading;
  checkBlockSize(file, span.end - span.start, needs);
  const stored = await copyBytes(file, span.start, span.end);
  if (batch.codec === undefined) return new Uint8Array(stored);
  const size = stored.readBigInt64LE();
  if (size === NOT_PACKED) return new Uint8Array(stored.subarray(8));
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
  if (8 * bits.length < vector.length) throw new Error("a column's nulls are cut short");
  return (row) => (bits[row >> 3] & (1 << (row & 7))) === 0;
}

/** A vector of any type, whole. */
export async function loadValues(reading: Reading, vector: Vector): Promise<Values> {
  const { type, length, nullCount } = vector;
  const parts: Record<string, unknown> = {
    data: await Promise.all(vector.data.map((span) => loadBuffer(reading, span))),
    children: await Promise.all(vector.children.map((child) => loadValues(reading, child))),
  };
  for (const [role, span] of Object.entries(vector.buffers)) {
    const { buffer, byteLength } = await loadBuffer(reading, span);
    const View = arrayTypeOf(type, role);
    parts[role] = new View(
      buffer as ArrayBuffer,
      0,
      Math.floor(byteLength / View.BYTES_PER_ELEMENT),
    );
  }
  const Batch = batchType(type, OPTIONS);
  const values = new Batch({
    type,
    length,
    nullCount: type.typeId === Type.Null ? length : nullCount,
    ...parts,
  });
  if (type.typeId !== Type.Dictionary) return values;
  const entries = dictionaryOf(reading, type).map((part) => loadValues(...part));
  return values.setDictionary(new Column(await Promise.all(entries), type.dictionary));
}

export function dictionaryOf(
  reading: Reading,
  { id, dictionary }: Extract<DataType, { typeId: -1 }>,
): [Reading, Vector][] {
  return (reading.batch.dictionaries.get(id) ?? []).map((batch) => [
    { ...reading, batch },
    vectorsOf([dictionary], batch)[0],
  ]);
}

export function arrayTypeOf(type: DataType, role: string): Uint8ArrayConstructor {
  const stored: object = type.typeId === Type.Dictionary ? type.indices : type;
  const arrays = stored as Record<string, Uint8ArrayConstructor | undefined>;
  return arrays[role === "sizes" ? "offsets" : role] ?? Uint8Array;
}
