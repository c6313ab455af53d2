import { fillClassTable } from "../unicode/classes.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import type { Batch } from "./batch.ts";
import { builtInOf, PATTERN_NAMES, type Splitting, splitsOf } from "./patterns.ts";
import { createRegexSplitter, type Words } from "./regex.ts";

/** What every kernel that includes assembly/scan exports. */
export interface ScannerExports {
  /** A `WebAssembly.Memory`, a type that users of Node without the DOM library do not have. */
  memory: { readonly buffer: ArrayBuffer };
  initScanner(patternIndex: number, digits: number, removes: boolean): number;
  reserveText(bytes: number, documents: number): void;
  textAddress(): number;
  endsAddress(): number;
  scan(length: number, documents: number): void;
  removeWord(start: number): void;
}

/** Hands text to a kernel's scanner. */
export class Scanner {
  readonly #kernel: ScannerExports;
  readonly #splitByRegex: ((batch: Batch) => Words) | undefined;

  constructor(kernel: ScannerExports, splitting: Splitting) {
    const splits = splitsOf(splitting);
    const builtIn = builtInOf(splits);
    this.#kernel = kernel;
    this.#splitByRegex = builtIn ? undefined : createRegexSplitter(splits);
    const table = kernel.initScanner(
      builtIn ? PATTERN_NAMES.indexOf(builtIn.pattern) : -1,
      builtIn?.digits ?? 0,
      splits.some(({ behavior }) => behavior === "Removed"),
    );
    if (builtIn) fillClassTable(new Uint8Array(kernel.memory.buffer, table, CODE_POINTS));
  }

  /** Copies a batch into the kernel and finds its words. Special tokens must be removed first. */
  load(batch: Batch): void {
    const kernel = this.#kernel;
    const words = this.#splitByRegex?.(batch);
    const { bytes, ends } = words ?? batch;
    kernel.reserveText(bytes.length, ends.length);
    const { buffer } = kernel.memory;
    new Uint8Array(buffer, kernel.textAddress() >>> 0, bytes.length).set(bytes);
    new Uint32Array(buffer, kernel.endsAddress() >>> 0, ends.length).set(ends);
    kernel.scan(bytes.length, ends.length);
    for (const start of words?.removed ?? []) kernel.removeWord(start);
  }
}
