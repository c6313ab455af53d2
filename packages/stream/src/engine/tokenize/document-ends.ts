import { appendFile, rm } from "node:fs/promises";
import { join } from "node:path";
import { systemError } from "../../storage/local/system-error.ts";
import { readWhole } from "../../storage/read-whole.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { Resources } from "../run/resources.ts";

const BLOCK_ENDS = 1 << 16;
const BLOCK_BYTES = 8 * BLOCK_ENDS;

/** Where the documents of a file of ids end. Full blocks wait in a temporary file. */
export class DocumentEnds {
  readonly #resources: Resources;
  readonly #block = new Float64Array(BLOCK_ENDS);
  #length = 0;
  #file: string | undefined;
  #fileBytes = 0;

  constructor(resources: Resources) {
    this.#resources = resources;
  }

  /** Adds `shift` to each of the ends. */
  async add(ends: Uint32Array, shift: number): Promise<void> {
    for (let i = 0; i < ends.length; ) {
      const count = Math.min(ends.length - i, BLOCK_ENDS - this.#length);
      for (let k = 0; k < count; k++) this.#block[this.#length + k] = ends[i + k] + shift;
      i += count;
      this.#length += count;
      if (this.#length === BLOCK_ENDS) await this.#spill();
    }
  }

  async *read(): AsyncGenerator<Float64Array> {
    for (let at = 0; this.#file && at < this.#fileBytes; at += BLOCK_BYTES) {
      const bytes = await readWhole(storageFor(this.#file).get(this.#file, at, at + BLOCK_BYTES));
      yield new Float64Array(new Uint8Array(bytes).buffer);
    }
    yield this.#block.subarray(0, this.#length);
  }

  async discard(): Promise<void> {
    if (this.#file) await rm(this.#file, { force: true });
  }

  async #spill(): Promise<void> {
    const file = this.#file ?? join(await this.#resources.tempFolder(), crypto.randomUUID());
    this.#file = file;
    await appendFile(file, new Uint8Array(this.#block.buffer)).catch((error) => {
      throw systemError("write", file, error);
    });
    this.#fileBytes += BLOCK_BYTES;
    this.#length = 0;
  }
}
