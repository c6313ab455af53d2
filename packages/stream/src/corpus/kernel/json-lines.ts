import { wasmBase64 } from "./generated/json-lines.ts";
import { growingKernel } from "./growing-kernel.ts";

interface Exports {
  memory: WebAssembly.Memory;
  heapAddress(): number;
  recordsAddress(): number;
  stoppedAt(): number;
  setFields(steps: number, end: number, separator: number, separatorBytes: number): void;
  extract(start: number, end: number, output: number): number;
}

/** What to take from each line, in UTF-8. A null step enters each element of a list. */
export interface Extraction {
  fields: (Uint8Array | null)[][];
  separator: Uint8Array;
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
/** How far the room for texts may exceed their lines. */
const MAX_GROWTH_BYTES = 32 * 1024 * 1024;
/** In JSON a text has its two quotes and a comma or bracket, which a separator replaces. */
const SYNTAX_BYTES = 3;
// These stand for the length of a key in the kernel's table of steps.
const EACH_STEP = -1;
const LAST_STEP = -2;

const kernelUpTo = growingKernel<Exports>(wasmBase64, MAX_KEPT_BYTES);

/**
 * Loads lines of valid UTF-8, and gives a function that extracts the texts of those at an offset.
 * It serves until the next call, so it must not be held across an `await`. Undefined if the texts
 * could be far longer than the lines.
 */
export function loadJsonLines(
  lines: Uint8Array,
  { fields, separator }: Extraction,
): ((from: number) => Extracted) | undefined {
  const growth = fields.length * Math.max(1, (separator.length + 1) / (SYNTAX_BYTES + 1));
  const outputBytes = Math.ceil(growth * lines.length);
  if (outputBytes - lines.length > MAX_GROWTH_BYTES) return undefined;
  const steps = fields.flatMap((path) => [...path.map((key) => key ?? EACH_STEP), LAST_STEP]);
  const strings = Buffer.concat([separator, ...steps.filter((step) => typeof step !== "number")]);

  // The heap holds the steps, the separator and keys, the lines, and room for their texts.
  const heapBytes =
    8 * steps.length +
    strings.length +
    lines.length +
    outputBytes +
    separator.length +
    2 * SLACK_BYTES;
  const kernel = kernelUpTo(({ heapAddress }) => heapAddress() + heapBytes);
  const stepsStart = kernel.heapAddress();
  const stringsStart = stepsStart + 8 * steps.length;
  const input = stringsStart + strings.length;
  const output = input + lines.length + SLACK_BYTES;

  const { buffer } = kernel.memory;
  const memory = new Uint8Array(buffer);
  let key = stringsStart + separator.length;
  for (const [index, step] of steps.entries()) {
    const length = typeof step === "number" ? step : step.length;
    new Int32Array(buffer, stepsStart + 8 * index).set([length, key]);
    key += Math.max(0, length);
  }
  memory.set(strings, stringsStart);
  memory.set(lines, input);
  memory[input + lines.length] = 0x0a;
  kernel.setFields(stepsStart, stringsStart, stringsStart, separator.length);

  return (from) => {
    const count = kernel.extract(input + from, input + lines.length, output);
    const bounds = new Uint32Array(buffer, kernel.recordsAddress(), 2 * count);
    const texts = memory.subarray(output, output + (bounds.at(-2) ?? 0));
    return { texts, bounds, end: Math.min(lines.length, (kernel.stoppedAt() >>> 0) - input) };
  };
}
