import { formatBytes } from "@pairmill/core";
import {
  type ColumnChunk,
  type ColumnMetaData,
  type FileMetaData,
  parquetMetadata,
  parquetSchema,
} from "hyparquet";
import { getMaxDefinitionLevel } from "hyparquet/src/schema.js";
import { showLocation } from "../../../storage/location.ts";
import { copyBytes } from "../../bytes/stored-bytes.ts";
import type { RowGroup } from "../../documents/reader.ts";
import { charge, type Room } from "../../documents/room.ts";
import { joinedFiles, type TableFile, unsupported } from "../table/table-file.ts";
import { type Column, columnsOf } from "./columns.ts";

export interface Footer {
  columns: Column[];
  groups: (RowGroup & { chunks: Chunk[] })[];
}

/** The pages of one leaf in one row group. */
export interface Chunk {
  start: number;
  end: number;
  codec: ColumnMetaData["codec"];
  unpackedBytes: number;
  isEncrypted: boolean;
}

const TAIL_BYTES = 64 * 1024;
/** The memory that parsing takes, for each byte of a footer. */
const FOOTER_GROWTH = 60;
/** Some writers store a filter or a column's description without saying how long it is. */
const MAX_UNSTATED_BYTES = 2 * 1024 * 1024;
/** The end of one file and the start of the next. */
const JOINT = Buffer.from("PAR1PAR1");

export async function readFooter(file: TableFile, room: Room | undefined): Promise<Footer> {
  const { size } = file;
  let tail = await copyBytes(file, Math.max(0, size - TAIL_BYTES), size);
  const magic = tail.subarray(-4).toString("latin1");
  if (magic === "PARE") throw encrypted(file);
  if (magic !== "PAR1") throw new Error("it has no footer");
  const length = tail.readUInt32LE(tail.length - 8) + 8;
  if (length > tail.length && length <= size) {
    const footer = `${showLocation(file.name)}: a footer of ${formatBytes(length)}`;
    charge(room, FOOTER_GROWTH * length, footer, "write the file with fewer row groups");
    tail = await copyBytes(file, size - length, size);
  }
  const metadata = parquetMetadata(tail, { geoparquet: false });

  // With its type damaged, the text column would be passed over for another.
  const types = metadata.schema.filter(({ num_children }) => !num_children).map(({ type }) => type);
  const groups = metadata.row_groups.map((group) => {
    if (group.columns.some((chunk) => chunk.file_path)) {
      throw unsupported(file, "only describes other files", "name those files");
    }
    const chunks = group.columns.map(chunkOf);
    if (group.columns.some((chunk, index) => chunk.meta_data?.type !== types[index])) {
      throw new Error("a column has another type than the schema says");
    }
    const bytes = chunks.reduce((sum, { start, end }) => sum + end - start, 0);
    const rows = Number(group.num_rows);
    if (!(rows >= 0 && bytes <= size)) throw new Error("a row group has an impossible size");
    return { rows, bytes, isDivisible: true, chunks };
  });
  const rows = groups.reduce((sum, group) => sum + group.rows, 0);
  // Some writers leave the total at 0.
  if (metadata.num_rows > rows) throw new Error("rows are missing from its row groups");
  await refuseJoined(file, size - length - describedBytes(metadata));
  const columns = columnsOf(parquetSchema(metadata));
  checkHistograms(metadata, columns);
  return { columns, groups };
}

/** Damage to the schema may change which level means null. Recent writers count the values of each. */
function checkHistograms({ row_groups: [group] }: FileMetaData, columns: Column[]): void {
  for (const { index, trail } of columns.flatMap(({ leaves }) => leaves)) {
    const counts = group?.columns[index]?.meta_data?.size_statistics?.definition_level_histogram;
    if (counts?.length && counts.length !== getMaxDefinitionLevel(trail) + 1) {
      throw new Error("a column has other levels than the schema says");
    }
  }
}

export function encrypted(file: TableFile): Error {
  return unsupported(file, "is encrypted", "write a copy that is not");
}

/** How much of the file, from its start, the footer accounts for. */
function describedBytes({ row_groups: groups }: FileMetaData): number {
  const endOf = (start?: bigint, length?: number): number => Number(start ?? 0) + (length ?? 0);
  let end = JOINT.length / 2;
  for (const chunk of groups.flatMap((group) => group.columns)) {
    end = Math.max(
      end,
      chunkOf(chunk).end,
      endOf(chunk.column_index_offset, chunk.column_index_length),
      endOf(chunk.offset_index_offset, chunk.offset_index_length),
      endOf(chunk.meta_data?.bloom_filter_offset, chunk.meta_data?.bloom_filter_length),
    );
  }
  return end;
}

/** If files were joined, those before the last take up the bytes that its footer leaves over. */
async function refuseJoined(file: TableFile, spareBytes: number): Promise<void> {
  if (!(spareBytes > JOINT.length)) return;
  const start = Math.max(0, spareBytes - MAX_UNSTATED_BYTES);
  const bytes = await copyBytes(file, start, spareBytes + JOINT.length / 2);
  if (bytes.includes(JOINT)) throw joinedFiles(file, "Parquet");
}

function chunkOf({ meta_data: metadata, crypto_metadata: key }: ColumnChunk): Chunk {
  if (!metadata) throw new Error("a column has no description");
  const { dictionary_page_offset: dictionary, data_page_offset: data } = metadata;
  const start = Number(dictionary && (dictionary < data || !data) ? dictionary : data);
  const end = start + Number(metadata.total_compressed_size);
  return {
    start,
    end,
    codec: metadata.codec,
    unpackedBytes: Number(metadata.total_uncompressed_size),
    isEncrypted: key !== undefined,
  };
}
