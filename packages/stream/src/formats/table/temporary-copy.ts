import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { localStorage } from "../../storage/local/local-storage.ts";
import { systemError } from "../../storage/local/system-error.ts";
import type { ByteStream } from "../format.ts";
import type { Source } from "./source.ts";

/** Lets a format that must seek read a pipe, a compressed file or a member of an archive. */
export async function* withTemporaryCopy<T>(
  stream: Pick<ByteStream, "location" | "chunks">,
  read: (copy: Source) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const folder = await mkdtemp(join(tmpdir(), "pairmill-")).catch((error: unknown) => {
    throw systemError("write", tmpdir(), error);
  });
  try {
    const location = join(folder, "copy");
    await localStorage.put(location, stream.chunks, { durable: false });
    const [copy] = await localStorage.list(location);
    yield* read({ ...copy, name: stream.location });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
