import { type Field as ArrowField, Type } from "@uwdata/flechette";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { Field, Reader } from "../../documents/reader.ts";
import { NullAt, type Rows } from "../table/table.ts";
import { tableReader } from "../table/table-reader.ts";
import { readContents } from "./messages.ts";
import { texts } from "./texts.ts";
import {
  loadNulls,
  loadValues,
  type Reading,
  STRINGS,
  type Vector,
  VIEWS,
  vectorsOf,
} from "./vectors.ts";

interface Column extends Field {
  /** Which field to take at each step of the path. */
  indices: number[];
}

/** A shard whose texts are all null may have been given no type. */
const TEXT_TYPES = [...STRINGS, ...VIEWS, Type.Null];
const VALUES_AT_ONCE = 1024;

export const reader: Reader = tableReader("Arrow", async (file) => {
  const { schema, batches } = await readContents(file);
  const columns = columnsOf(schema.fields, [], []);
  const types = schema.fields.map((field) => field.type);
  // A damaged batch may claim to have no rows, and would then never be looked at.
  for (const batch of batches) if (batch.rows === 0) vectorsOf(types, batch);

  function locate(column: number, rows: Rows, needs: ReadNeeds): [Reading, Vector[], Rows] {
    const batch = batches[rows.group];
    let vectors = vectorsOf(types, batch);
    const trail = columns[column].indices.map((index) => {
      const vector = vectors[index];
      if (vector.length < batch.rows) throw new Error("a column has fewer rows than it should");
      vectors = vector.children;
      return vector;
    });
    return [{ file, batch, needs }, trail, rows];
  }

  const isSliceable = ({ type }: ArrowField): boolean => !VIEWS.includes(type.typeId);
  const canSlice = schema.fields.every(isSliceable);
  return {
    columns,
    groups: batches.map(({ rows, bytes, codec }) => ({
      rows,
      bytes,
      isDivisible: canSlice && !codec,
    })),
    texts: (...call) => texts(...locate(...call)),
    values: (...call) => values(...locate(...call)),
  };
});

function columnsOf(fields: ArrowField[], above: string[], indicesAbove: number[]): Column[] {
  return fields.flatMap(({ name, type }, index) => {
    const path = [...above, name ?? ""];
    const indices = [...indicesAbove, index];
    if (type.typeId === Type.Struct) return columnsOf(type.children, path, indices);
    const { typeId } = type.typeId === Type.Dictionary ? type.dictionary : type;
    return [{ path, indices, holdsText: TEXT_TYPES.includes(typeId) }];
  });
}

async function* values(
  reading: Reading,
  trail: Vector[],
  { from, to }: Rows,
): AsyncGenerator<unknown[]> {
  const structs = await Promise.all(trail.slice(0, -1).map((each) => loadNulls(reading, each)));
  const column = await loadValues(reading, trail[trail.length - 1]);
  for (let first = from; first < to; first += VALUES_AT_ONCE) {
    yield Array.from({ length: Math.min(VALUES_AT_ONCE, to - first) }, (_, i) => {
      const depth = structs.findIndex((isNull) => isNull(first + i)) + 1;
      return depth > 0 ? new NullAt(depth) : column.at(first + i);
    });
  }
}
