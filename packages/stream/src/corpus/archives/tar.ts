import { pipeline } from "node:stream/promises";
import { PairmillError } from "@pairmill/core";
import { type ExtractOptions, extract } from "tar-stream";
import { showLocation } from "../../storage/location.ts";
import { type Archive, damagedArchive, type Member } from "./archive.ts";
import { BLOCK_BYTES } from "./tar-header.ts";

/** The library holds a member's extended header whole, however long it claims to be. */
const MAX_HEADER_BYTES = 16 * 1024 * 1024;

/** POSIX, GNU and pax archives, also several joined end to end. */
export async function* members({ location, chunks }: Archive): AsyncGenerator<Member> {
  let [bytesRead, zerosStart, membersEnd] = [0, 0, 0];
  async function* copies(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if (zerosStart - membersEnd > MAX_HEADER_BYTES + 4 * chunk.length) fail("a header too long");
      const last = chunk.findLastIndex(Boolean);
      if (last >= 0) zerosStart = bytesRead + last + 1;
      bytesRead += chunk.length;
      yield Buffer.from(chunk);
    }
  }
  const fail = (cause: unknown): never => {
    throw damagedArchive(location, "tar", cause);
  };
  const entries = extract({ allowUnknownFormat: true } as ExtractOptions);
  // A failure of the input reaches the loop below, through `entries`.
  pipeline(copies, entries).catch(() => undefined);
  try {
    for await (const entry of entries) {
      const { header, offset } = entry as typeof entry & {
        offset: number;
        header: { pax?: object };
      };
      const { name, size = 0, type, pax } = header;
      membersEnd = offset + BLOCK_BYTES * (1 + Math.ceil(size / BLOCK_BYTES));
      // With no `return`, a reader that stops early does not end the whole archive.
      const parts = entry[Symbol.asyncIterator]();
      const content = { [Symbol.asyncIterator]: () => ({ next: () => parts.next().catch(fail) }) };
      if (type !== "directory" && !name.endsWith("/")) {
        if ((!type && size > 0) || Object.keys(pax ?? {}).some((key) => /^GNU\.sparse/.test(key))) {
          const message = `${showLocation(`${location}/${name}`)} is stored as a sparse or split file`;
          throw new PairmillError("UNSUPPORTED", message, { hint: "unpack the archive with tar" });
        }
        yield { name, size, chunks: type?.endsWith("file") ? content : null };
      }
      for await (const _ of content);
    }
  } catch (error) {
    fail(error);
  }
  // The library takes an archive that is cut between two members for a whole one.
  if (bytesRead - Math.max(membersEnd, zerosStart) < BLOCK_BYTES) fail("no end mark");
}
