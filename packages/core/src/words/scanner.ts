import { fillClassTable } from "../unicode/classes.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import type { Batch } from "./batch.ts";
import { PATTERN_NAMES } from "./patterns.ts";
import { createRegexSplitter } from "./regex.ts";
import type { WordSettings } from "./settings.ts";

/** What every kernel that includes assembly/scan exports. */
export interface ScannerExports {
  /** A `WebAssembly.Memory`, a type that users of Node without the DOM library do not have. */
  memory: { readonly buffer: ArrayBuffer };
  initScanner(patternIndex: number): number;
  reserveText(bytes: number, documents: number): void;
  textAddress(): number;
  endsAddress(): number;
  scan(length: number, documents: number): void;
}

/** Hands text to a kernel's scanner. */
export class Scanner {
  readonly #kernel: ScannerExports;
  readonly #splitByRegex: ((batch: Batch) => Batch) | undefined;

  constructor(kernel: ScannerExports, { pattern, regex }: Pick<WordSettings, "pattern" | "regex">) {
    this.#kernel = kernel;
    this.#splitByRegex = regex === null ? undefined : createRegexSplitter(regex);
    const table = kernel.initScanner(pattern === null ? -1 : PATTERN_NAMES.indexOf(pattern));
    fillClassTable(new Uint8Array(kernel.memory.buffer, table, CODE_POINTS));
  }

  /** Copies a batch into the kernel and finds its words. Special tokens must be removed first. */
  load(batch: Batch): void {
    const kernel = this.#kernel;
    const { bytes, ends } = this.#splitByRegex?.(batch) ?? batch;
    kernel.reserveText(bytes.length, ends.length);
    const { buffer } = kernel.memory;
    new Uint8Array(buffer, kernel.textAddress() >>> 0, bytes.length).set(bytes);
    new Uint32Array(buffer, kernel.endsAddress() >>> 0, ends.length).set(ends);
    kernel.scan(bytes.length, ends.length);
  }
}
