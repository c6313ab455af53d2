import { wasmBase64 } from "./generated/json-lines.ts";
import { growingKernel } from "./growing-kernel.ts";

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

const SLACK_BYTES = 32;
const MAX_KEPT_BYTES = 8 * 1024 * 1024;

const kernelUpTo = growingKernel<Exports>(wasmBase64, MAX_KEPT_BYTES);

/**
 * Loads lines of valid UTF-8, and gives a function that extracts the string at `path` from those
 * at an offset. It serves until the next call, so it must not be held across an `await`.
 */
export function loadJsonLines(lines: Uint8Array, path: Uint8Array[]): (from: number) => Extracted {
  // The heap holds the bounds of the keys, the keys, the lines, and room for their texts.
  const keyBytes = path.reduce((sum, key) => sum + key.length, 0);
  const boundsBytes = 4 * (path.length + 1);
  const heapBytes = boundsBytes + keyBytes + 2 * (lines.length + SLACK_BYTES);
  const kernel = kernelUpTo(({ heapAddress }) => heapAddress() + heapBytes);
  const keyBounds = kernel.heapAddress();
  const starts = [keyBounds + boundsBytes];
  for (const [index, key] of path.entries()) starts.push(starts[index] + key.length);
  const input = starts[path.length];
  const output = input + lines.length + SLACK_BYTES;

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
