// A bump allocator. Nothing is freed: the host drops the whole instance instead.
// Addresses above 2 GiB reach JavaScript as negative numbers, so the host reads them with `>>> 0`.

const CACHE_LINE: u64 = 64;
const MAX_PAGES = 1 << 16;

let top: usize = (__heap_base + 63) & ~63;

/** Zeroed memory on a cache line of its own. Traps when the memory can grow no further. */
export function allocate(bytes: usize): usize {
  const address = top;
  reserveUpTo(<u64>address + <u64>bytes);
  return address;
}

/** For a table that is probed: a fresh page that is read and then written faults twice. */
export function allocateTouched(bytes: usize): usize {
  const address = allocate(bytes);
  memory.fill(address, 0, bytes);
  return address;
}

/** Extends the last allocation to this address, if it ends before it. */
export function reserveUpTo(address: u64): void {
  const end = (address + CACHE_LINE - 1) & ~(CACHE_LINE - 1);
  // One spare page lets vector loads run past the end of the last allocation.
  const missing = <i32>(end >> 16) + 2 - memory.size();
  if (missing > 0) grow(missing);
  top = max(top, <usize>end);
}

/** Growing can set off a full collection in V8, while pages that are never touched cost nothing. */
function grow(pages: i32): void {
  const generous = min(max(pages, memory.size()), MAX_PAGES - memory.size());
  if (memory.grow(max(pages, generous)) < 0 && memory.grow(pages) < 0) unreachable();
}

/** The address that the next allocation gets. */
export function heapTop(): usize {
  return top;
}
