import { instantiate } from "@pairmill/core/internal";
import { wasmBase64 } from "./generated/json-lines.ts";

interface Exports {
  memory: WebAssembly.Memory;
  heapAddress(): number;
  recordsAddress(): number;
  stoppedAt(): number;
  setPath(bounds: number, count: number): void;
  extract(start: number, end: number, output: number): number;
}

/** The records of a run of lines. Valid until the kernel is next used. */
interface Extracted {
  texts: Uint8Array;
  /** Two numbers a record: the end of its text, and the start of its line within the run. */
  bounds: Uint32Array;
  /** The offset of the first line that was not taken. */
  end: number;
}

const PAGE_BYTES = 65536;
const SLACK_BYTES = 32;
/** A memory never shrinks, so a larger one is left to the collector. */
const MOST_BYTES_KEPT = 8 * 1024 * 1024;

let shared: Exports | undefined;

/**
 * Loads lines of valid UTF-8, and gives a function that extracts the string at `path` from those
 * at an offset. It serves until the next call, so it must not be held across an `await`.
 */
export function loadJsonLines(lines: Uint8Array, path: Uint8Array[]): (from: number) => Extracted {
  const kernel = shared ?? instantiate<Exports>(wasmBase64);
  const keyBounds = kernel.heapAddress();
  const starts = [keyBounds + 4 * (path.length + 1)];
  for (const [index, key] of path.entries()) starts.push(starts[index] + key.length);
  const input = starts[path.length];
  const output = input + lines.length + SLACK_BYTES;
  const size = output + lines.length + SLACK_BYTES;
  const missing = size - kernel.memory.buffer.byteLength;
  if (missing > 0) kernel.memory.grow(Math.ceil(missing / PAGE_BYTES));
  shared = size <= MOST_BYTES_KEPT ? kernel : undefined;

  const { buffer } = kernel.memory;
  const memory = new Uint8Array(buffer);
  new Uint32Array(buffer, keyBounds).set(starts);
  for (const [index, key] of path.entries()) memory.set(key, starts[index]);
  memory.set(lines, input);
  memory[input + lines.length] = 0x0a;
  kernel.setPath(keyBounds, path.length);

  return (from) => {
    const count = kernel.extract(input + from, input + lines.length, output);
    const bounds = new Uint32Array(buffer, kernel.recordsAddress(), 2 * count);
    const texts = memory.subarray(output, output + (bounds.at(-2) ?? 0));
    return { texts, bounds, end: Math.min(lines.length, (kernel.stoppedAt() >>> 0) - input) };
  };
}
