import { PairmillError } from "@pairmill/core";
import type { DataType, Schema } from "@uwdata/flechette";
import { decodeBlocks } from "@uwdata/flechette/src/decode/block.js";
import { decodeDictionaryBatch } from "@uwdata/flechette/src/decode/dictionary-batch.js";
import { decodeRecordBatch } from "@uwdata/flechette/src/decode/record-batch.js";
import { decodeSchema } from "@uwdata/flechette/src/decode/schema.js";
import {
  readInt16,
  readInt64,
  readObject,
  readOffset,
  readUint8,
} from "@uwdata/flechette/src/util/read.js";
import { showLocation } from "../../../storage/location.ts";
import { charge, type Room } from "../../documents/room.ts";
import { FileWindow } from "../table/file-window.ts";
import { joinedFiles, type TableFile, unsupported } from "../table/table-file.ts";

/** A file's metadata. No column's data is read for it. */
export interface Contents {
  schema: Schema;
  batches: StoredBatch[];
}

export interface StoredBatch {
  rows: number;
  bytes: number;
  /** One for each field, parents before their children. */
  nodes: { length: number; nullCount: number }[];
  /** In the file. A field has from none to several, by its type. */
  buffers: { start: number; end: number }[];
  /** For each field of string views, how many buffers of text it has. */
  variadicCounts: number[];
  codec: string | undefined;
  /** By id: a dictionary, and what has been added to it. */
  dictionaries: ReadonlyMap<number, StoredBatch[]>;
}

// The slots of fields, from Arrow's Message.fbs and File.fbs.
const MESSAGE = { version: 4, kind: 6, header: 8, bodyLength: 10 };
const FOOTER = { version: 4, schema: 6, dictionaries: 8, batches: 10 };
const KIND = { schema: 1, dictionary: 2, batch: 3 };

const FILE_MAGIC = Buffer.from("ARROW1");
const FEATHER_1_MAGIC = Buffer.from("FEA1");
/** The end of one file and the start of the next. */
const JOINT = Buffer.from("ARROW1ARROW1");
/** A footer does not say where the schema, the end mark and their padding lie. */
const MAX_UNSTATED_BYTES = 64 * 1024;
const CONTINUATION = -1;
const ALIGNMENT = 8;
const AHEAD_BYTES = 16 * 1024;
const MAX_HEADER_BYTES = 256 * 1024 * 1024;
/** The memory that the description of a batch takes, for each byte of its header. */
const HEADER_GROWTH = 12;
const LARGER_BATCHES = "write it with larger batches";

type Version = Parameters<typeof decodeSchema>[2];

interface Message {
  kind: number;
  /** What flechette's decoders take. */
  header: Parameters<typeof decodeSchema>;
  bodyStart: number;
  end: number;
}

export async function readContents(file: TableFile, room: Room | undefined): Promise<Contents> {
  const window = new FileWindow(file);
  const batches: StoredBatch[] = [];
  let dictionaries = new Map<number, StoredBatch[]>();

  let heldBytes = 0;

  function add(message: Message | undefined): void {
    heldBytes += HEADER_GROWTH * (message?.header[0].length ?? 0);
    if (message && room && heldBytes > room.bytes) {
      // The batches that follow are probably like those so far.
      const subject = `${showLocation(file.name)}: the list of its batches`;
      charge(room, (heldBytes * file.size) / message.end, subject, LARGER_BATCHES);
    }
    if (message?.kind === KIND.batch) {
      batches.push(batchOf(decodeRecordBatch(...message.header), message, dictionaries));
    } else if (message?.kind === KIND.dictionary) {
      const { id, data, isDelta } = decodeDictionaryBatch(...message.header);
      const before = isDelta ? (dictionaries.get(id) ?? []) : [];
      const added = batchOf(data, message, dictionaries);
      dictionaries = new Map(dictionaries).set(id, [...before, added]);
    } else throw new Error("a message is not a batch");
  }

  try {
    const start = await window.read(0, FILE_MAGIC.length, AHEAD_BYTES);
    if (FEATHER_1_MAGIC.equals(start.subarray(0, FEATHER_1_MAGIC.length))) {
      throw unsupported(file, "is in version 1 of Feather", "write it again with today's pyarrow");
    }
    const schema = await (FILE_MAGIC.equals(start)
      ? walkFile(window, file, add, room)
      : walkStream(window, file, add));
    if (schema.endianness) {
      const hint = "write it again on a little-endian machine, or as Parquet";
      throw unsupported(file, "is big-endian", hint);
    }
    // A batch that was damaged into such a dictionary would be lost, or a column's texts would.
    const declared = new Set(schema.fields.flatMap(({ type }) => dictionaryIds(type)));
    if (![...dictionaries.keys()].every((id) => declared.has(id))) {
      throw new Error("a dictionary belongs to no column");
    }
    return { schema, batches };
  } finally {
    window.release();
  }
}

function dictionaryIds(type: DataType): number[] {
  if ("dictionary" in type) return [type.id, ...dictionaryIds(type.dictionary)];
  return "children" in type ? type.children.flatMap((child) => dictionaryIds(child.type)) : [];
}

type Add = (message: Message | undefined) => void;

async function walkStream(window: FileWindow, file: TableFile, add: Add): Promise<Schema> {
  const { size } = file;
  const first = await messageAt(window, 0, size);
  if (first?.kind !== KIND.schema) throw new Error("it does not start with a schema");
  const schema = decodeSchema(...first.header);
  for (let at = first.end; ; ) {
    if (at === size) throw unendedStream(file);
    const message = await messageAt(window, at, size);
    if (!message && at + 8 < size) {
      const next = await messageAt(window, at + 8, size);
      if (next?.kind === KIND.schema) throw joinedFiles(file, "Arrow");
      throw new Error("data follows the end of its stream");
    }
    if (!message) return schema;
    add(message);
    at = message.end;
  }
}

async function walkFile(
  window: FileWindow,
  file: TableFile,
  add: Add,
  room: Room | undefined,
): Promise<Schema> {
  const { size } = file;
  const tail = await window.read(size - 10, size);
  if (!FILE_MAGIC.equals(tail.subarray(4))) throw new Error("it has no footer");
  const footerStart = size - 10 - tail.readUInt32LE(0);
  if (footerStart < 0) throw new Error("its footer has an impossible size");
  const footer = `${showLocation(file.name)}: its footer`;
  charge(room, HEADER_GROWTH * (size - footerStart), footer, LARGER_BATCHES);
  const bytes = bounded(await window.read(footerStart, size));
  const get = readObject(bytes, 0);
  const schema = decodeSchema(
    bytes,
    get(FOOTER.schema, readOffset),
    get(FOOTER.version, readInt16, 0) as Version,
  );
  const lists = [FOOTER.dictionaries, FOOTER.batches].map((slot) => get(slot, decodeBlocks, []));
  const blocks = lists.flat();
  const ends = blocks.map((block) => block.offset + block.metadataLength + block.bodyLength);
  // If files were joined, those before the last take up the bytes that its footer leaves over.
  const spareBytes = footerStart - ends.reduce((a, b) => Math.max(a, b), 0);
  if (spareBytes > JOINT.length) {
    const from = Math.max(0, spareBytes - MAX_UNSTATED_BYTES);
    const near = await window.read(from, spareBytes + FILE_MAGIC.length);
    if (near.includes(JOINT)) throw joinedFiles(file, "Arrow");
  }
  for (const [index, { offset }] of blocks.entries()) {
    const message = await messageAt(window, offset, size);
    if (message?.end !== ends[index]) throw new Error("a batch is not where its footer says");
    add(message);
  }
  const starts = new Set(blocks.map(({ offset }) => offset));
  if (starts.size < blocks.length) throw new Error("its footer lists a batch twice");
  return schema;
}

/** The format allows this, but a download that stopped between two batches looks the same. */
function unendedStream({ name }: TableFile): PairmillError {
  const problem = "the Arrow stream has no end mark, so it may be cut short";
  return new PairmillError("CORRUPT_FILE", `${showLocation(name)}: ${problem}`, {
    hint: "download it again; if it is whole, write it again and close the writer",
  });
}

/** flechette reads past the end as zeros, so a damaged length would have it read for hours. */
function bounded(bytes: Uint8Array): Uint8Array {
  return new Proxy(bytes, {
    get(target, key): unknown {
      const value = Reflect.get(target, key);
      if (value === undefined) throw new Error("its metadata points outside itself");
      return typeof value === "function" ? value.bind(target) : value;
    },
  });
}

/** Undefined for the mark that ends a stream. */
async function messageAt(
  window: FileWindow,
  at: number,
  size: number,
): Promise<Message | undefined> {
  if (at + 4 > size) throw new Error("it lacks the mark that ends a stream");
  // Before Arrow 0.15, the length came first.
  const isMarked = (await window.read(at, at + 4, at + AHEAD_BYTES)).readInt32LE() === CONTINUATION;
  const start = at + (isMarked ? 8 : 4);
  const length = (await window.read(start - 4, start)).readUInt32LE();
  if (length === 0) return undefined;
  if (length > MAX_HEADER_BYTES) throw new Error("a message has an impossible size");
  const bytes = bounded(await window.read(start, start + length));
  const get = readObject(bytes, 0);
  const bodyStart = start + length;
  const end = bodyStart + get(MESSAGE.bodyLength, readInt64, 0);
  if (end < bodyStart || end > size) throw new Error("it ends inside a batch");
  return {
    kind: get(MESSAGE.kind, readUint8, 0),
    header: [bytes, get(MESSAGE.header, readOffset), get(MESSAGE.version, readInt16, 0) as Version],
    bodyStart,
    end,
  };
}

function batchOf(
  { length: rows = 0, nodes, regions, compression, variadic }: ReturnType<typeof decodeRecordBatch>,
  { bodyStart, end }: Message,
  dictionaries: StoredBatch["dictionaries"],
): StoredBatch {
  const buffers = regions.map(({ offset, length }) => {
    const start = bodyStart + offset;
    if (offset < 0 || length < 0 || start + length > end) {
      throw new Error("a buffer runs past its batch");
    }
    if (length > 0 && offset % ALIGNMENT !== 0) throw new Error("a buffer is not aligned");
    return { start, end: start + length };
  });
  if (rows < 0 || rows !== (nodes[0]?.length ?? 0)) {
    throw new Error("a batch and its columns differ in length");
  }
  const codec = compression
    ? (["LZ4_FRAME", "ZSTD"][compression.codec] ?? "an unknown codec")
    : undefined;
  const variadicCounts = variadic ?? [];
  return { rows, bytes: end - bodyStart, nodes, buffers, variadicCounts, codec, dictionaries };
}
