import { isSeekable } from "../../storage/storage.ts";
import type { Archive, Member } from "../archives/archive.ts";
import { withHead } from "../bytes/head.ts";
import { allBytes, type FileToRead } from "../bytes/stored-bytes.ts";
import { detectWrapper } from "./wrappers.ts";

const CHUNK_BYTES = 256 * 1024;

/** `isIndexed` says that the archive has a directory, so that the next member costs no reading. */
type Listed = Member & { isIndexed: boolean };

/** The members of the outermost archive in a file, through any compression around it. */
export function listArchive(
  file: FileToRead,
  bufferBytes: number,
  signal?: AbortSignal,
): AsyncIterable<Listed> {
  const { location } = file;
  const chunks = allBytes(file, CHUNK_BYTES);
  const seekable = isSeekable(file) ? file : undefined;
  return membersOf({ location, chunks, file: seekable, bufferBytes }, signal);
}

function membersOf(archive: Archive, signal?: AbortSignal): AsyncIterable<Listed> {
  return withHead(archive.chunks, async function* (head, rest) {
    const wrapper = detectWrapper(head);
    if (!wrapper) return;
    const layer = await wrapper.load();
    const chunks = untilAborted(rest, signal);
    if ("decompress" in layer) {
      const decoded = layer.decompress(chunks, archive.location);
      return yield* membersOf({ ...archive, chunks: decoded, file: undefined });
    }
    for await (const member of layer.members({ ...archive, chunks })) {
      yield { ...member, isIndexed: wrapper.name === "zip" };
    }
  });
}

async function* untilAborted<Item>(
  items: AsyncIterable<Item>,
  signal?: AbortSignal,
): AsyncGenerator<Item> {
  for await (const item of items) {
    signal?.throwIfAborted();
    yield item;
  }
}
