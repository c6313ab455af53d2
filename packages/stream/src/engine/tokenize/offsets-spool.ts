import { appendFile } from "node:fs/promises";
import { join } from "node:path";
import { systemError } from "../../storage/local/system-error.ts";
import { storageFor } from "../../storage/storage-for.ts";
import type { LocalRun } from "../run/run.ts";

export const OFFSET_BYTES = 8;
const HELD_BYTES = 1 << 22;

/** Document offsets as little-endian uint64, kept in a temporary file until the ids are written. */
export class OffsetsSpool {
  readonly #run: LocalRun;
  /** The first document starts at 0. */
  #held: Uint8Array[] = [new Uint8Array(OFFSET_BYTES)];
  #heldBytes = 0;
  #file: string | undefined;

  constructor(run: LocalRun) {
    this.#run = run;
  }

  async add(base: number, ends: Uint32Array): Promise<void> {
    if (ends.length === 0) return;
    const halves = new Uint32Array(2 * ends.length);
    for (let i = 0; i < ends.length; i++) {
      // Each store keeps the low 32 bits of the whole part.
      halves[2 * i] = base + ends[i];
      halves[2 * i + 1] = (base + ends[i]) / 2 ** 32;
    }
    this.#held.push(new Uint8Array(halves.buffer));
    this.#heldBytes += halves.byteLength;
    if (this.#heldBytes < HELD_BYTES) return;
    const file = this.#file ?? join(await this.#run.resources.tempFolder(), crypto.randomUUID());
    this.#file = file;
    await appendFile(file, Buffer.concat(this.#held.splice(0))).catch((error) => {
      throw systemError("write", file, error);
    });
    this.#heldBytes = 0;
  }

  async *read(): AsyncGenerator<Uint8Array> {
    if (this.#file) yield* storageFor(this.#file).get(this.#file);
    yield Buffer.concat(this.#held);
  }
}
