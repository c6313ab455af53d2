import { crc32 } from "node:zlib";
import { PairmillError } from "@pairmill/core";
import { formatBytes } from "@pairmill/core/internal";
import type { Entry, ZipFile } from "yauzl";
import { showLocation } from "../../storage/location.ts";
import { importOptional } from "../../storage/optional-dependency.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";
import { copyBytes, type FileToRead } from "../bytes/stored-bytes.ts";
import { OUTPUT_BYTES } from "../compression/codec.ts";
import { inflateRaw } from "../compression/gzip.ts";
import { bufferHint, overLimit } from "../documents/room.ts";
import { type Archive, damagedArchive, type Member } from "./archive.ts";
import { type ReadAt, zipSize } from "./zip-end.ts";

const STORED = 0;
const DEFLATED = 8;
const LOCAL_HEADER_BYTES = 30;
const LOCAL_MAGIC = 0x04034b50;
const UNIX_LINK = 0xa;
/** So that a small member or directory entry does not cost a request of its own. */
const READ_AHEAD_BYTES = 1024 * 1024;

/** In the order of the directory, which is at the end: a zip in a stream is held in memory. */
export async function* members(archive: Archive): AsyncGenerator<Member> {
  const { location, file } = archive;
  const { default: yauzl } = await importOptional("yauzl", "zip files", () => import("yauzl"));
  const bytes = file ?? (await inMemory(archive));
  const [readDirectory, readMembers] = [readerOf(bytes), readerOf(bytes)];
  const readContent: ReadAt = (start, end) => {
    archive.onRead?.(end - start);
    return readMembers(start, end);
  };
  class Directory extends yauzl.RandomAccessReader {
    override read(
      into: Buffer,
      offset: number,
      length: number,
      position: number,
      done: (error: Error | null, bytesRead?: number) => void,
    ): void {
      readDirectory(position, position + length).then(
        (part) => done(null, part.copy(into, offset)),
        done,
      );
    }
  }
  try {
    const options = { lazyEntries: true, decodeStrings: false, validateEntrySizes: false };
    const storedBytes = Buffer.isBuffer(bytes) ? bytes.length : bytes.size;
    const size = await zipSize(location, readDirectory, storedBytes);
    const zip: ZipFile = await yauzl.fromRandomAccessReaderPromise(new Directory(), size, options);
    for await (const entry of zip.eachEntry()) {
      const { generalPurposeBitFlag, fileNameRaw, extraFields } = entry;
      const name = yauzl.getFileNameLowLevel(
        generalPurposeBitFlag,
        fileNameRaw,
        extraFields,
        false,
      );
      if (name.endsWith("/")) continue;
      const isLink = entry.externalFileAttributes >>> 28 === UNIX_LINK;
      const chunks = isLink ? null : content(entry, readContent, `${location}/${name}`);
      yield { name, size: entry.uncompressedSize, chunks };
    }
  } catch (error) {
    throw damagedArchive(location, "zip", error);
  }
}

async function* content(entry: Entry, read: ReadAt, location: string): AsyncGenerator<Uint8Array> {
  const { compressionMethod: method, relativeOffsetOfLocalHeader: offset } = entry;
  const place = showLocation(location);
  if (entry.isEncrypted() || (method !== STORED && method !== DEFLATED)) {
    const how = entry.isEncrypted() ? "encrypted" : `compressed by zip method ${method}`;
    throw new PairmillError("UNSUPPORTED", `${place} is ${how}`, { hint: "unpack the archive" });
  }
  const header = await read(offset, offset + LOCAL_HEADER_BYTES);
  if (header.length < LOCAL_HEADER_BYTES || header.readUInt32LE(0) !== LOCAL_MAGIC) {
    throw corruptFile(place, "its header is damaged");
  }
  const start = offset + LOCAL_HEADER_BYTES + header.readUInt16LE(26) + header.readUInt16LE(28);
  const end = start + entry.compressedSize;
  async function* stored(): AsyncGenerator<Uint8Array> {
    for (let at = start; at < end; at += OUTPUT_BYTES) {
      const chunk = await read(at, Math.min(end, at + OUTPUT_BYTES));
      if (chunk.length === 0) throw corruptFile(place, "it is cut short");
      yield chunk;
    }
  }
  let [size, checksum] = [0, 0];
  const chunks =
    method === STORED ? stored() : inflateRaw(stored(), location, entry.uncompressedSize);
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > entry.uncompressedSize) break;
    checksum = crc32(chunk, checksum);
    yield chunk;
  }
  if (size !== entry.uncompressedSize || checksum !== entry.crc32) {
    throw corruptFile(place, "it does not match its size and checksum");
  }
}

function readerOf(file: FileToRead | Buffer): ReadAt {
  if (Buffer.isBuffer(file)) return async (start, end) => file.subarray(start, end);
  let from = 0;
  let held: Buffer = Buffer.alloc(0);
  return async (start, end) => {
    if (start < from || Math.min(end, file.size) > from + held.length) {
      held = await copyBytes(file, start, Math.max(end, start + READ_AHEAD_BYTES));
      from = start;
    }
    return held.subarray(start - from, end - from);
  };
}

async function inMemory(archive: Archive): Promise<Buffer> {
  const { location, chunks, bufferBytes } = archive;
  const source = new ByteReader(chunks);
  const whole = await source.peek(bufferBytes + 1);
  if (whole.length <= bufferBytes) return whole;
  const limit = `one in a pipe or in another archive may take ${formatBytes(bufferBytes)}`;
  const message = `${showLocation(location)} is a zip archive; ${limit}`;
  throw overLimit(message, bufferHint(archive, "save it as a file of its own"));
}
