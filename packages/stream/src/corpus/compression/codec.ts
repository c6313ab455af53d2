import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { corruptFile } from "../bytes/corrupt-file.ts";

/**
 * Decodes every member or frame of a stream, and throws unless the last one is whole. A chunk,
 * given or yielded, is valid until the next is asked for.
 */
export type Decompress = (
  chunks: AsyncIterable<Uint8Array>,
  location: string,
  onWindow?: OnWindow,
) => AsyncIterable<Uint8Array>;

/** Told how much of a window has been filled, and its size. It throws if there is no room. */
export type OnWindow = (filledBytes: number, windowBytes: number) => void;

/** Large enough to make calls cheap, and small enough to be parsed while it is in the cache. */
export const OUTPUT_BYTES: number = 256 * 1024;

export function cutShort(location: string, codec: string): Error {
  return corruptFile(showLocation(location), `the ${codec} data is cut short`);
}

export function damaged(location: string, codec: string, cause: unknown): Error {
  const problem = `the ${codec} data is damaged (${messageOf(cause)})`;
  return corruptFile(showLocation(location), problem, cause);
}
