import { type AutomatonExports, loadAutomaton } from "../automaton/kernel-tables.ts";
import { fillClassTable } from "../unicode/classes.ts";
import { CODE_POINTS } from "../unicode/runs.ts";
import type { Batch } from "./batch.ts";
import { engineFor } from "./engine.ts";
import { SCANNED_PATTERNS, type Splitting, splitsOf } from "./patterns.ts";
import { createRegexSplitter, type Words } from "./regex.ts";

/** What every kernel that includes assembly/scan exports. */
export interface ScannerExports extends AutomatonExports {
  initScanner(patternIndex: number, digits: number, removes: boolean): number;
  reserveText(bytes: number, documents: number): void;
  textAddress(): number;
  endsAddress(): number;
  scan(length: number, documents: number): void;
  removeWord(start: number): void;
}

// What `initScanner` takes in place of a pattern's index.
const WHOLE_DOCUMENTS = -1;
const AUTOMATON = -2;

/** Hands text to a kernel's scanner. */
export class Scanner {
  readonly #kernel: ScannerExports;
  readonly #splitByRegex: ((batch: Batch) => Words) | undefined;

  constructor(kernel: ScannerExports, splitting: Splitting) {
    const splits = splitsOf(splitting);
    const engine = engineFor(splits);
    const removes = splits.some(({ behavior }) => behavior === "Removed");
    this.#kernel = kernel;
    this.#splitByRegex = engine.type === "regexp" ? createRegexSplitter(splits) : undefined;
    if (engine.type === "rules") {
      const index = SCANNED_PATTERNS.indexOf(engine.pattern);
      const table = kernel.initScanner(index, engine.digits ?? 0, removes);
      fillClassTable(new Uint8Array(kernel.memory.buffer, table, CODE_POINTS));
    } else if (engine.type === "automaton") {
      loadAutomaton(kernel, kernel.initScanner(AUTOMATON, 0, removes), engine.automaton);
    } else {
      kernel.initScanner(WHOLE_DOCUMENTS, 0, removes);
    }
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
