// No library serves here. On pages of prose this decodes LZ4 at 1,290 MB/s, lz4js at 170 and
// hyparquet-compressors at 71. It decodes Snappy at 600 and hysnappy at 510, but that one allocates
// each page anew, and leaves 50 MiB for the collector where the budget gives a reader 24.

import { wasmBase64 } from "./generated/unpack.ts";
import { growingKernel } from "./growing-kernel.ts";

interface Exports {
  memory: WebAssembly.Memory;
  snappy(from: number, end: number, start: number, limit: number): number;
  lz4(from: number, end: number, start: number, to: number, limit: number): number;
}

/** A part of the input: an LZ4 block, or bytes that were stored as they are. */
export interface Lz4Block {
  start: number;
  end: number;
  isStored?: boolean;
}

const SLACK_BYTES = 64;
const MAX_KEPT_BYTES = 16 * 1024 * 1024;

const kernelUpTo = growingKernel<Exports>(wasmBase64, MAX_KEPT_BYTES);

/** Fills `output` exactly, or throws. */
export function unpackSnappy(input: Uint8Array, output: Uint8Array): void {
  // The block starts with its length, seven bits a byte.
  const first = input.findIndex((byte) => byte < 0x80) + 1;
  run(input, output, ({ snappy }, start, limit) => snappy(first, input.length, start, limit));
}

/** Fills `output` exactly, or throws. */
export function unpackLz4(input: Uint8Array, blocks: Lz4Block[], output: Uint8Array): void {
  run(input, output, ({ lz4, memory }, first, limit) => {
    let to = first;
    for (const { start, end, isStored } of blocks) {
      if (to === 0 || end > input.length || (isStored && to + end - start > limit)) return 0;
      if (isStored) new Uint8Array(memory.buffer).copyWithin(to, start, end);
      to = isStored ? to + end - start : lz4(start, end, first, to, limit) >>> 0;
    }
    return to;
  });
}

function run(
  input: Uint8Array,
  output: Uint8Array,
  unpack: (kernel: Exports, start: number, limit: number) => number,
): void {
  const start = input.length + SLACK_BYTES;
  const limit = start + output.length;
  const kernel = kernelUpTo(() => limit + SLACK_BYTES);
  const memory = new Uint8Array(kernel.memory.buffer);
  memory.set(input);
  if (unpack(kernel, start, limit) >>> 0 !== limit) throw new Error("a block does not unpack");
  output.set(memory.subarray(start, limit));
}
