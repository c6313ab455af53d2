import { PairmillError } from "@pairmill/core";
import { type ColumnMetaData, parquetMetadata, parquetSchema, type SchemaTree } from "hyparquet";
import { showLocation } from "../../../storage/location.ts";
import { copyBytes } from "../../bytes/stored-bytes.ts";
import type { Field, RowGroup } from "../../documents/reader.ts";
import type { TableFile } from "../table/table-file.ts";

export interface Footer {
  columns: Column[];
  groups: (RowGroup & { chunks: Chunk[] })[];
}

export interface Column extends Field {
  /** The schema's nodes from its root down to this column. */
  trail: SchemaTree[];
  /** What is stored of it: the column itself, or all that a list or map holds. */
  leaves: Leaf[];
}

export interface Leaf {
  trail: SchemaTree[];
  /** Which of a row group's chunks is its. */
  index: number;
}

/** The pages of one leaf in one row group. */
export interface Chunk {
  start: number;
  end: number;
  codec: ColumnMetaData["codec"];
  unpackedBytes: number;
}

const TAIL_BYTES = 64 * 1024;
const TEXT_TYPES = ["STRING", "UTF8", "ENUM", "JSON", undefined];

export async function readFooter(file: TableFile): Promise<Footer> {
  const { size } = file;
  let tail = await copyBytes(file, Math.max(0, size - TAIL_BYTES), size);
  const magic = tail.subarray(-4).toString("latin1");
  if (magic === "PARE") throw unsupported(file, "is encrypted", "write a copy that is not");
  if (magic !== "PAR1") throw new Error("it has no footer");
  const length = tail.readUInt32LE(tail.length - 8) + 8;
  if (length > tail.length && length <= size) tail = await copyBytes(file, size - length, size);
  const metadata = parquetMetadata(tail, { geoparquet: false });

  const groups = metadata.row_groups.map((group) => {
    if (group.columns.some((chunk) => chunk.file_path)) {
      throw unsupported(file, "only describes other files", "name those files");
    }
    const chunks = group.columns.map((chunk) => chunkOf(chunk.meta_data));
    const bytes = chunks.reduce((sum, { start, end }) => sum + end - start, 0);
    const rows = Number(group.num_rows);
    if (!(rows >= 0 && bytes <= size)) throw new Error("a row group has an impossible size");
    return { rows, bytes, isDivisible: true, chunks };
  });
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  // Some writers leave the total at 0.
  if (metadata.num_rows > rows) throw new Error("rows are missing from its row groups");
  return { columns: columnsOf(parquetSchema(metadata)), groups };
}

export function nodeOf({ trail }: Leaf | Column): SchemaTree {
  return trail[trail.length - 1];
}

function chunkOf(metadata: ColumnMetaData | undefined): Chunk {
  if (!metadata) throw new Error("a column has no description");
  const { dictionary_page_offset: dictionary, data_page_offset: data } = metadata;
  const start = Number(dictionary && (dictionary < data || !data) ? dictionary : data);
  const end = start + Number(metadata.total_compressed_size);
  return {
    start,
    end,
    codec: metadata.codec,
    unpackedBytes: Number(metadata.total_uncompressed_size),
  };
}

function columnsOf(root: SchemaTree): Column[] {
  let count = 0;
  const leavesAt = (trail: SchemaTree[]): Leaf[] => {
    const { children } = trail[trail.length - 1];
    if (children.length === 0) return [{ trail, index: count++ }];
    return children.flatMap((child) => leavesAt([...trail, child]));
  };
  const columnsAt = (trail: SchemaTree[]): Column[] => {
    const { element, children, path } = trail[trail.length - 1];
    const type = element.logical_type?.type ?? element.converted_type;
    const isSingle = element.repetition_type !== "REPEATED";
    if (isSingle && children.length > 0 && type === undefined) {
      return children.flatMap((child) => columnsAt([...trail, child]));
    }
    // A shard whose texts are all null may have been given no type.
    const isText = type === "NULL" || (element.type === "BYTE_ARRAY" && TEXT_TYPES.includes(type));
    return [{ path, holdsText: isSingle && isText, trail, leaves: leavesAt(trail) }];
  };
  return root.children.flatMap((child) => columnsAt([root, child]));
}

function unsupported({ name }: TableFile, problem: string, hint: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `${showLocation(name)} ${problem}`, { hint });
}
