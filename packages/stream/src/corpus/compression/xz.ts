import { PairmillError } from "@pairmill/core";
import { messageOf, threadPacer } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { importOptional } from "../../storage/optional-dependency.ts";
import { cutShort, damaged } from "./codec.ts";
import { type Library, loadCopy } from "./xz-library.ts";

/** One for each level of an archive of archives. */
const MAX_SPARES = 2;
/** By the library's error code: what a valid file has that it cannot decode. */
const UNSUPPORTED: Record<string, string> = {
  3: "a dictionary that does not fit in memory",
  4: "a dictionary over 64 MiB",
  6: "a SHA-256 check or a filter other than LZMA2",
};
const BLOCK_AT = 12;
const LZMA2_FILTER = Uint8Array.of(0x21, 0x01);

const spares: Library[] = [];

export async function* decompress(
  chunks: AsyncIterable<Uint8Array>,
  location: string,
): AsyncGenerator<Uint8Array> {
  const library = spares.pop() ?? (await importOptional("xz-decompress", "xz files", loadCopy));
  const source = chunks[Symbol.asyncIterator]();
  let isAtEnd = false;
  let failure: { error: unknown } | undefined;
  const pull = async (controller: ReadableStreamDefaultController<Uint8Array>): Promise<void> => {
    try {
      let next = await source.next();
      while (!next.done && next.value.length === 0) next = await source.next();
      isAtEnd = next.done === true;
      if (next.done) controller.close();
      else controller.enqueue(next.value);
    } catch (error) {
      failure = { error };
      throw error;
    }
  };
  const input = new ReadableStream<Uint8Array>({ pull }, { highWaterMark: 0 });
  try {
    // Left early, the copy is dropped as it is: cancelling races with its reading ahead.
    const output = new library.XzReadableStream(input).getReader();
    for (let next = await output.read(); !next.done; next = await output.read()) {
      yield next.value;
      if (threadPacer.isDue) await threadPacer.pause();
    }
    release(library);
  } catch (error) {
    release(library);
    if (failure) throw failure.error;
    const feature = UNSUPPORTED[/error code (\d)$/.exec(messageOf(error))?.[1] ?? ""];
    if (feature) throw unsupported(location, feature);
    throw isAtEnd ? cutShort(location, "xz") : damaged(location, "xz", error);
  } finally {
    await source.return?.();
  }
}

function release(library: Library): void {
  if (spares.length < MAX_SPARES) spares.push(library);
}

function unsupported(location: string, feature: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `${showLocation(location)} is xz with ${feature}`, {
    hint: "pipe it in through `xz -dc`, with - as the input",
  });
}

/** The size of the first block's dictionary, which is in the properties of its LZMA2 filter. */
export function heldBytes(head: Uint8Array): number {
  const header = Buffer.from(head.subarray(BLOCK_AT, BLOCK_AT + 4 * head[BLOCK_AT]));
  const at = header.lastIndexOf(LZMA2_FILTER);
  const size = at < 0 ? 0 : header[at + LZMA2_FILTER.length] % 41;
  return (2 + (size & 1)) * 2 ** (11 + (size >> 1)) || 0;
}
