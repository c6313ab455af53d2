// WebAssembly cannot prefetch. But a miss to memory takes ten times as long alone as among others,
// and misses overlap in a short loop where no branch and no store's address depends on what is
// loaded. So hot code first touches, in such a loop, all that it is about to need.

const sink = memory.data(4);

/** Takes the sum of what a loop has touched, so that no compiler removes its loads. */
// @inline
export function keepTouches(sum: u32): void {
  store<u32>(sink, sum);
}
