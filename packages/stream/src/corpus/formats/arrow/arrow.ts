import { type Field as ArrowField, type DataType, Type } from "@uwdata/flechette";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { EACH, type FieldPath, isInList } from "../../documents/field-path.ts";
import type { Field, Reader } from "../../documents/reader.ts";
import { NullAt, type Rows, type Table, tooFewRows } from "../table/table.ts";
import { tableReader } from "../table/table-reader.ts";
import { LISTS, lists } from "./lists.ts";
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
  /** Which child to take at each step of the path. */
  indices: number[];
}

/** A shard whose texts are all null may have been given no type. */
const TEXT_TYPES = [...STRINGS, ...VIEWS, Type.Null];
const VALUES_AT_ONCE = 1024;

export const reader: Reader = tableReader("Arrow", async (file, room): Promise<Table<Column>> => {
  const { schema, batches } = await readContents(file, room);
  const fields = fieldsOf(schema.fields, { path: [], indices: [] });
  const types = schema.fields.map((field) => field.type);
  // A damaged batch may claim to have no rows, and would then never be looked at.
  for (const batch of batches) if (batch.rows === 0) vectorsOf(types, batch);

  function locate(column: Column, rows: Rows, needs: ReadNeeds): [Reading, Vector[], Rows] {
    const batch = batches[rows.group];
    let vectors = vectorsOf(types, batch);
    const trail = column.indices.map((index, depth) => {
      const vector = vectors[index];
      const hasAllRows = !isInList(column.path.slice(0, depth + 1));
      if (hasAllRows && vector.length < batch.rows) throw tooFewRows();
      vectors = vector.children;
      return vector;
    });
    return [{ file, batch, needs }, trail, rows];
  }

  const isSliceable = ({ type }: ArrowField): boolean => !VIEWS.includes(type.typeId);
  const canSlice = schema.fields.every(isSliceable);
  return {
    columns: fields.filter(({ path }) => !isInList(path)),
    fields,
    groups: batches.map(({ rows, bytes, codec }) => ({
      rows,
      bytes,
      isDivisible: canSlice && !codec,
    })),
    texts: (...call) => texts(...locate(...call)),
    lists: (...call) => lists(...locate(...call)),
    values: (...call) => values(...locate(...call)),
  };
});

type Place = { path: FieldPath; indices: number[] };

/** Of what lies in lists, only texts are given. */
function fieldsOf(children: ArrowField[], above: Place, isList = false): Column[] {
  return children.flatMap(({ name, type }, index) => {
    const place = {
      path: [...above.path, isList ? EACH : (name ?? "")],
      indices: [...above.indices, index],
    };
    if (type.typeId === Type.Struct) return fieldsOf(type.children, place);
    const holdsText = TEXT_TYPES.includes(decodedType(type).typeId);
    const own = holdsText || !isInList(place.path) ? [{ ...place, holdsText }] : [];
    const hasElements = LISTS.includes(type.typeId) && "children" in type;
    return hasElements ? [...own, ...fieldsOf(type.children, place, true)] : own;
  });
}

function decodedType(type: DataType): DataType {
  if (type.typeId === Type.Dictionary) return decodedType(type.dictionary);
  return type.typeId === Type.RunEndEncoded ? decodedType(type.children[1].type) : type;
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
