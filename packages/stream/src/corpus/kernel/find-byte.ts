import { instantiate, type OffsetList } from "@pairmill/core/internal";
import { wasmBase64 } from "./generated/find-byte.ts";

interface Exports {
  memory: WebAssembly.Memory;
  blockBytes(): number;
  textAddress(): number;
  endsAddress(): number;
  findByte(byte: number, length: number, base: number): number;
}

interface Kernel {
  text: Uint8Array;
  ends: Uint32Array;
  findByte: Exports["findByte"];
}

/** Its memory never grows. */
const KERNEL_BYTES = 2 ** 20;

/** It keeps nothing between calls, so all the readers of a thread share it. */
let kernel: Kernel | undefined;

function load(): Kernel {
  const exports = instantiate<Exports>(wasmBase64, { maxBytes: KERNEL_BYTES });
  return {
    text: new Uint8Array(exports.memory.buffer, exports.textAddress(), exports.blockBytes()),
    ends: new Uint32Array(exports.memory.buffer, exports.endsAddress(), exports.blockBytes()),
    findByte: exports.findByte,
  };
}

/** Counts the newlines in `bytes[from, to)`, and adds the offset after each to `list`. */
export function scanLines(bytes: Uint8Array, from: number, to: number, list?: OffsetList): number {
  return findByte(0x0a, bytes, from, to, list);
}

/** Counts `byte` in `bytes[from, to)`, and adds the offset after each occurrence to `list`. */
export function findByte(
  byte: number,
  bytes: Uint8Array,
  from: number,
  to: number,
  list?: OffsetList,
): number {
  kernel ??= load();
  let total = 0;
  for (let at = from; at < to; at += kernel.text.length) {
    const block = bytes.subarray(at, Math.min(to, at + kernel.text.length));
    kernel.text.set(block);
    const count = kernel.findByte(byte, block.length, at);
    list?.append(kernel.ends.subarray(0, count));
    total += count;
  }
  return total;
}
