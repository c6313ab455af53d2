import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../storage/location.ts";
import { ByteReader } from "../bytes/byte-reader.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";
import type { Archive, Member } from "./archive.ts";
import { BLOCK_BYTES, hasTarHeader, numberAt } from "./tar-header.ts";

const MAX_EXTENSION_BYTES = 1024 * 1024;
const FILE_TYPES = ["0", "\0", "7"];
/** A folder, and one of an incremental archive, whose content lists its files. */
const FOLDER_TYPES = ["5", "D"];
/** Volume labels, and headers that say nothing of the next member's name or size. */
const SILENT_TYPES = ["V", "g", "K"];

/**
 * POSIX, GNU and pax archives, also several joined end to end. Read here because the libraries
 * take an archive that is cut between two members for a whole one.
 */
export async function* members({ location, chunks }: Archive): AsyncGenerator<Member> {
  const source = new ByteReader(chunks);
  const fault = (problem: string): Error =>
    corruptFile(showLocation(location), `the tar archive is ${problem}`);
  let left = 0;
  async function* content(): AsyncGenerator<Uint8Array> {
    while (left > 0) {
      const part = await source.take(left);
      if (part.length === 0) throw fault("cut short");
      left -= part.length;
      yield part;
    }
  }

  try {
    let isClosed = false;
    let extended: Record<string, string> = {};
    for (;;) {
      const header = await source.peek(BLOCK_BYTES);
      if (header.length === 0 && isClosed) return;
      if (header.length < BLOCK_BYTES) throw fault("cut short");
      source.drop(BLOCK_BYTES);
      isClosed = header.every((byte) => byte === 0);
      if (isClosed) continue;
      if (!hasTarHeader(header)) throw fault("damaged");

      const type = String.fromCharCode(header[156]);
      const name = extended.path ?? nameIn(header);
      const size = type === "5" ? 0 : Number(extended.size ?? numberAt(header, 124, 12));
      if (!Number.isSafeInteger(size) || size < 0) throw fault("damaged");
      left = size;
      if (type === "x" || type === "L") {
        if (size > MAX_EXTENSION_BYTES) throw fault("damaged");
        const text = await source.peek(size);
        Object.assign(extended, type === "L" ? { path: textAt(text, 0, size) } : paxRecords(text));
      } else if (!SILENT_TYPES.includes(type)) {
        if (type === "S" || Object.keys(extended).some((key) => key.startsWith("GNU.sparse"))) {
          throw sparse(location, name);
        }
        extended = {};
        if (!FOLDER_TYPES.includes(type)) {
          yield { name, size, chunks: FILE_TYPES.includes(type) ? content() : null };
        }
      }
      left += (BLOCK_BYTES - (size % BLOCK_BYTES)) % BLOCK_BYTES;
      for await (const _ of content());
    }
  } finally {
    await source.close();
  }
}

function nameIn(header: Buffer): string {
  const prefix = textAt(header, 257, 6) === "ustar" ? textAt(header, 345, 155) : "";
  return (prefix && `${prefix}/`) + textAt(header, 0, 100);
}

function textAt(bytes: Buffer, start: number, length: number): string {
  return bytes.toString("utf8", start, start + length).split("\0", 1)[0];
}

/** Each record is its own length, a space, `key=value` and a newline. */
function paxRecords(bytes: Buffer): Record<string, string> {
  const entries: [string, string][] = [];
  for (let at = 0; at < bytes.length; ) {
    const length = Number.parseInt(bytes.toString("latin1", at, at + 12), 10);
    if (!(length > 0)) break;
    const record = /^\d+ ([^=]*)=(.*)\n$/s.exec(bytes.toString("utf8", at, at + length));
    if (record) entries.push([record[1], record[2]]);
    at += length;
  }
  return Object.fromEntries(entries);
}

function sparse(location: string, name: string): PairmillError {
  const message = `${showLocation(`${location}/${name}`)} is stored as a sparse file`;
  return new PairmillError("UNSUPPORTED", message, { hint: "unpack the archive with tar" });
}
