/** A kernel with a table of counts (see assembly/count). */
export interface DrainExports {
  memory: { readonly buffer: ArrayBuffer };
  startDraining(): void;
  gatherSome(): boolean;
  sortEntries(): void;
  nextBlock(): number;
  clear(): void;
}

/** Yields the table as sorted blocks, and then empties it. */
export function* drainTable(kernel: DrainExports, blockAddress: number): Generator<Uint8Array> {
  kernel.startDraining();
  while (kernel.gatherSome());
  kernel.sortEntries();
  try {
    for (let length = kernel.nextBlock(); length > 0; length = kernel.nextBlock()) {
      yield new Uint8Array(kernel.memory.buffer, blockAddress, length);
    }
  } finally {
    kernel.clear();
  }
}
