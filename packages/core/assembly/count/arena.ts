// Holds words as records: a u32 length, then the bytes. It is a list of regions, some of them
// outgrown hash tables, which WebAssembly could not otherwise give back.
import { allocate } from "../heap";

export const RECORD_HEADER: u32 = 4;
const REGION_BYTES: u32 = 1 << 21;

/** The start and end of each region; enough of them for 4 GiB. */
const regions = memory.data(4096 * 8);
let regionCount: u32 = 0;
let nextRegion: u32 = 0;
let cursor: usize = 0;
let regionEnd: usize = 0;
let totalBytes: usize = 0;
let unopenedBytes: usize = 0;

export function addRegion(address: usize, bytes: usize): void {
  store<usize>(regions + (regionCount << 3), address);
  store<usize>(regions + (regionCount << 3), address + bytes, 4);
  regionCount++;
  totalBytes += bytes;
  unopenedBytes += bytes;
}

/** A record for a word of this length. The caller writes the bytes, and may overrun them by 16. */
// @inline
export function newRecord(length: u32): usize {
  const bytes = RECORD_HEADER + length;
  if (regionEnd - cursor < bytes + 16) openRegion(bytes + 16);
  const record = cursor;
  cursor += bytes;
  store<u32>(record, length);
  return record;
}

function openRegion(bytes: u32): void {
  do {
    if (nextRegion === regionCount) {
      const size = max(bytes, REGION_BYTES);
      addRegion(allocate(size), size);
    }
    cursor = load<usize>(regions + (nextRegion << 3));
    regionEnd = load<usize>(regions + (nextRegion << 3), 4);
    unopenedBytes -= regionEnd - cursor;
    nextRegion++;
  } while (regionEnd - cursor < bytes);
}

export function arenaFreeBytes(): usize {
  return unopenedBytes + (regionEnd - cursor);
}

export function clearArena(): void {
  nextRegion = 0;
  cursor = regionEnd = 0;
  unopenedBytes = totalBytes;
}
