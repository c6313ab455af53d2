// The counts file; docs/formats.md describes it. Integers are 32-bit and little-endian.
//
//   magic, version
//   for each block: its length, the CRC-32 of all blocks so far, the block
//   a footer of JSON, its length, its CRC-32, magic

import { crc32 } from "node:zlib";
import { PairmillError } from "@pairmill/core";
import { BLOCK_BYTES, type Counts, wordsIn } from "@pairmill/core/internal";
import { ByteReader } from "../../corpus/bytes/byte-reader.ts";
import { COUNTS_MAGIC } from "../../corpus/files/file-kinds.ts";
import { laterVersion } from "../../storage/later-version.ts";
import { showLocation } from "../../storage/location.ts";
import { readWhole } from "../../storage/read-whole.ts";
import type { PutOptions, StoredFile } from "../../storage/storage.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { CountsFile, CountsInfo } from "./info.ts";

const VERSION = 2;
const HEAD_BYTES = 12;
const FRAME_BYTES = 8;
const TAIL_BYTES = 16;
/** A full block and then the longest word, which a pass may spell in three times the bytes. */
const MAX_FRAME_BYTES = 2 ** 26;
/** Blocks are gathered into writes of about this size. */
const WRITE_BYTES = 1 << 19;

function integers(...values: number[]): Buffer {
  const bytes = Buffer.alloc(4 * values.length);
  for (const [i, value] of values.entries()) bytes.writeUInt32LE(value, 4 * i);
  return bytes;
}

export async function writeCounts(
  location: string,
  counts: Counts,
  info: Omit<CountsInfo, "distinctWords">,
  options?: PutOptions,
): Promise<CountsFile> {
  const { words, tokens, covers, totals, shares } = info;
  const footer = {
    words,
    tokens,
    covers,
    totals,
    shares,
    distinctWords: 0,
    blockBytes: 0,
    checksum: 0,
  };
  async function* content(): AsyncGenerator<Uint8Array> {
    let out = Buffer.allocUnsafe(WRITE_BYTES + 2 * BLOCK_BYTES);
    // A reader of version 1 would overlook these, and add words that were split differently,
    // or make an added token special.
    const version = words?.pipeline || words?.sentencepiece || tokens?.added ? VERSION : 1;
    let length = Buffer.concat([COUNTS_MAGIC, integers(version)]).copy(out);
    for await (const block of counts) {
      if (block.length === 0) continue;
      const end = length + FRAME_BYTES + block.length;
      if (end > out.length) out = Buffer.concat([out], end + WRITE_BYTES);
      footer.distinctWords += wordsIn(block);
      footer.blockBytes += FRAME_BYTES + block.length;
      footer.checksum = crc32(block, footer.checksum);
      out.set(block, out.writeUInt32LE(footer.checksum, out.writeUInt32LE(block.length, length)));
      length = end;
      if (length < WRITE_BYTES) continue;
      yield out.subarray(0, length);
      length = 0;
    }
    const json = Buffer.from(JSON.stringify(footer));
    yield Buffer.concat([
      out.subarray(0, length),
      json,
      integers(json.length, crc32(json)),
      COUNTS_MAGIC,
    ]);
  }
  await storageFor(location).put(location, content(), options);
  return { location, ...footer };
}

function damaged(location: string, problem: string): PairmillError {
  return new PairmillError("CORRUPT_FILE", `${showLocation(location)} ${problem}`, {
    hint: "copy it again, or count its text again",
  });
}

function bytesAt(location: string, start: number, end: number): Promise<Buffer> {
  return readWhole(storageFor(location).get(location, start, end));
}

/** Reads and checks all but the blocks. */
export async function openCounts(file: Pick<StoredFile, "location" | "size">): Promise<CountsFile> {
  const { location, size } = file;
  const head = await bytesAt(location, 0, Math.min(size, HEAD_BYTES));
  if (head.length < HEAD_BYTES || !COUNTS_MAGIC.equals(head.subarray(0, 8))) {
    throw damaged(location, "is not a counts file, or its start is damaged");
  }
  const tail = await bytesAt(location, Math.max(0, size - TAIL_BYTES), size);
  const version = head.readUInt32LE(8);
  if (version > VERSION) {
    throw laterVersion(`${showLocation(location)} is a counts file`, version, VERSION);
  }
  if (!COUNTS_MAGIC.equals(tail.subarray(8))) throw damaged(location, "is cut short");
  const footerStart = size - TAIL_BYTES - tail.readUInt32LE(0);
  const json =
    footerStart >= HEAD_BYTES && (await bytesAt(location, footerStart, size - TAIL_BYTES));
  if (version >= 1 && json && crc32(json) === tail.readUInt32LE(4)) {
    const opened: CountsFile = { ...JSON.parse(json.toString()), location };
    if (HEAD_BYTES + opened.blockBytes === footerStart) return opened;
  }
  throw damaged(location, "is damaged: its description does not match its checksum or size");
}

/** A file's blocks, each checked before it is given out. `onRead` is told of the bytes used. */
export async function* readBlocks(
  file: CountsFile,
  onRead?: (bytes: number) => void,
): AsyncGenerator<Uint8Array> {
  const { location, blockBytes } = file;
  if (blockBytes === 0) return;
  const source = new ByteReader(blockChunks(file));
  let [offset, checksum] = [0, 0];
  try {
    while (offset < blockBytes) {
      const head = await source.peek(FRAME_BYTES);
      const frameBytes = FRAME_BYTES + (head.length === FRAME_BYTES ? head.readUInt32LE(0) : 0);
      if (frameBytes > Math.min(blockBytes - offset, MAX_FRAME_BYTES)) break;
      const frame = await source.peek(frameBytes);
      if (frame.length < frameBytes) break;
      const block = new Uint8Array(frame.buffer, frame.byteOffset, frameBytes).subarray(
        FRAME_BYTES,
      );
      checksum = crc32(block, checksum);
      if (checksum !== frame.readUInt32LE(4)) break;
      source.drop(frameBytes);
      offset += frameBytes;
      onRead?.(frameBytes);
      yield block;
    }
  } finally {
    await source.close();
  }
  if (offset !== blockBytes || checksum !== file.checksum)
    throw damaged(location, `is damaged near byte ${HEAD_BYTES + offset}`);
}

async function* blockChunks({ location, blockBytes }: CountsFile): AsyncGenerator<Uint8Array> {
  const storage = storageFor(location);
  try {
    yield* storage.get(location, HEAD_BYTES, HEAD_BYTES + blockBytes, 2 * BLOCK_BYTES);
  } catch (cause) {
    if ((await storage.list(location)).length > 0) throw cause;
    const message = `${showLocation(location)} was removed while it was in use`;
    const error = new PairmillError("READ_FAILED", message, {
      hint: "run the command again",
      cause,
    });
    error.reason = "vanished";
    throw error;
  }
}

/** Opens the counts file at a location. */
export async function readCountsInfo(location: string): Promise<CountsFile> {
  const [stored] = await storageFor(location).list(location);
  if (stored?.location === location) return openCounts(stored);
  throw new PairmillError("INPUT_NOT_FOUND", `there is no file ${showLocation(location)}`, {
    hint: "check the path",
  });
}
