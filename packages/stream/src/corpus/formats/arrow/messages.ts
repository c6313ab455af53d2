import { PairmillError } from "@pairmill/core";
import { type Schema, tableFromIPC } from "@uwdata/flechette";
import { showLocation } from "../../../storage/location.ts";
import { FileWindow } from "../table/file-window.ts";
import type { TableFile } from "../table/table-file.ts";
import { FlatTable, wordOf } from "./flatbuffer.ts";

/** All that a file says of itself. No column's data is read for it. */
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

// The numbers of fields, in Arrow's Message.fbs and File.fbs.
const MESSAGE = { kind: 1, header: 2, bodyLength: 3 };
const BATCH = { length: 0, nodes: 1, buffers: 2, compression: 3, variadicCounts: 4 };
const DICTIONARY = { id: 0, data: 1, isDelta: 2 };
const FOOTER = { schema: 1, dictionaries: 2, batches: 3 };
const KIND = { schema: 1, dictionary: 2, batch: 3 };

const FILE_MAGIC = Buffer.from("ARROW1");
const CONTINUATION = -1;
const AHEAD_BYTES = 16 * 1024;
const MAX_HEADER_BYTES = 256 * 1024 * 1024;

interface Message {
  kind: number;
  header: FlatTable | undefined;
  bodyStart: number;
  end: number;
}

export async function readContents(file: TableFile): Promise<Contents> {
  const window = new FileWindow(file);
  const batches: StoredBatch[] = [];
  let dictionaries = new Map<number, StoredBatch[]>();

  function add(message: Message | undefined): void {
    const header = message?.header;
    if (header && message.kind === KIND.batch) batches.push(batchOf(header, message, dictionaries));
    else if (header && message.kind === KIND.dictionary) {
      const id = header.long(DICTIONARY.id);
      const before = header.byte(DICTIONARY.isDelta) ? (dictionaries.get(id) ?? []) : [];
      const added = batchOf(header.table(DICTIONARY.data), message, dictionaries);
      dictionaries = new Map(dictionaries).set(id, [...before, added]);
    } else throw new Error("a message is not a batch");
  }

  try {
    const isFile = FILE_MAGIC.equals(await window.read(0, FILE_MAGIC.length, AHEAD_BYTES));
    const schema = await (isFile ? walkFile : walkStream)(window, file.size, add);
    if (schema.endianness) {
      throw new PairmillError("UNSUPPORTED", `${showLocation(file.name)} is big-endian`, {
        hint: "write it again on a little-endian machine, or as Parquet",
      });
    }
    return { schema, batches };
  } finally {
    window.release();
  }
}

type Add = (message: Message | undefined) => void;

async function walkStream(window: FileWindow, size: number, add: Add): Promise<Schema> {
  const first = await messageAt(window, 0, size);
  if (first?.kind !== KIND.schema) throw new Error("it does not start with a schema");
  const { schema } = tableFromIPC([new Uint8Array(await window.read(0, first.end))]);
  for (let at = first.end; ; ) {
    const message = await messageAt(window, at, size);
    if (!message && at + 8 < size) throw new Error("data follows the end of its stream");
    if (!message) return schema;
    add(message);
    at = message.end;
  }
}

async function walkFile(window: FileWindow, size: number, add: Add): Promise<Schema> {
  const tail = await window.read(size - 10, size);
  if (!FILE_MAGIC.equals(tail.subarray(4))) throw new Error("it has no footer");
  const bytes = Buffer.from(await window.read(size - 10 - tail.readUInt32LE(0), size));
  const footer = new FlatTable(bytes);
  for (const list of [FOOTER.dictionaries, FOOTER.batches]) {
    for (const block of footer.structs(list, 3)) {
      add(await messageAt(window, wordOf(block, 0), size));
    }
    footer.clear(list);
  }
  // With its lists emptied, the footer makes a file that has the schema and no data.
  return tableFromIPC(Buffer.concat([FILE_MAGIC, bytes])).schema;
}

/** Undefined for the mark that ends a stream. Without the mark, batches may have been lost. */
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
  const message = new FlatTable(await window.read(start, start + length));
  const bodyStart = start + length;
  const end = bodyStart + message.long(MESSAGE.bodyLength);
  if (end < bodyStart || end > size) throw new Error("it ends inside a batch");
  return {
    kind: message.byte(MESSAGE.kind),
    header: message.table(MESSAGE.header),
    bodyStart,
    end,
  };
}

function batchOf(
  header: FlatTable | undefined,
  { bodyStart, end }: Message,
  dictionaries: StoredBatch["dictionaries"],
): StoredBatch {
  if (!header) throw new Error("a dictionary has no data");
  const buffers = header.structs(BATCH.buffers, 2).map((buffer) => {
    const start = bodyStart + wordOf(buffer, 0);
    return { start, end: start + wordOf(buffer, 1) };
  });
  if (buffers.some((buffer) => buffer.end > end)) throw new Error("a buffer runs past its batch");
  const nodes = header.structs(BATCH.nodes, 2).map((node) => {
    return { length: wordOf(node, 0), nullCount: wordOf(node, 1) };
  });
  const rows = header.long(BATCH.length);
  if (rows !== (nodes[0]?.length ?? 0)) throw new Error("a batch and its columns differ in length");
  const compression = header.table(BATCH.compression);
  const codec = compression && (["LZ4_FRAME", "ZSTD"][compression.byte(0)] ?? "an unknown codec");
  const variadicCounts = header.structs(BATCH.variadicCounts, 1).map((count) => wordOf(count, 0));
  return { rows, bytes: end - bodyStart, nodes, buffers, variadicCounts, codec, dictionaries };
}
