import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { localStorage } from "../../../storage/local/local-storage.ts";
import { makeTempFolder, removeTempFolder } from "../../../storage/temp-folder.ts";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import type { ByteStream } from "../../documents/reader.ts";
import type { TableFile } from "./table-file.ts";

/** Lets a format that must seek read a pipe, a compressed file or a member of an archive. */
export async function* withTemporaryCopy<T>(
  stream: Pick<ByteStream, "location" | "chunks">,
  { tempDir }: ReadNeeds,
  read: (copy: TableFile) => AsyncIterable<T>,
): AsyncGenerator<T> {
  const folder = await (tempDir === undefined
    ? makeTempFolder(tmpdir(), "set TMPDIR to a folder that can be written")
    : makeTempFolder(resolve(tempDir)));
  try {
    const location = join(folder, "copy");
    await localStorage.put(location, stream.chunks, { durable: false });
    const [copy] = await localStorage.list(location);
    yield* read({ ...copy, name: stream.location });
  } finally {
    await removeTempFolder(folder);
  }
}
