import { once } from "node:events";
import { PassThrough } from "node:stream";
import type { Folder } from "@pairmill/stream/internal";

/** Lines are gathered into writes of about this many characters. */
const WRITE_LENGTH = 2 ** 15;

/** Adapts pushed lines to storage, which pulls its content. The file appears when it is closed. */
export class PartWriter {
  readonly #content = new PassThrough().on("error", () => undefined);
  readonly #written: Promise<void>;
  #buffered = "";

  private constructor(folder: Folder, name: string, onAsked: () => void) {
    const content = this.#content;
    async function* chunks(): AsyncGenerator<Uint8Array> {
      onAsked();
      yield* content;
    }
    this.#written = folder.write(name, chunks(), { isOneOfMany: true });
    this.#written.catch((error) => this.#content.destroy(error));
  }

  /** Waits until storage asks for the content, so that few files are being made at any time. */
  static open(folder: Folder, name: string): Promise<PartWriter> {
    return new Promise((resolve, reject) => {
      const writer: PartWriter = new PartWriter(folder, name, () => resolve(writer));
      writer.#written.catch(reject);
    });
  }

  /** Returns whether it is time to `flush`. */
  add(line: string): boolean {
    this.#buffered += line;
    return this.#buffered.length >= WRITE_LENGTH;
  }

  async flush(): Promise<void> {
    const text = this.#buffered;
    this.#buffered = "";
    if (this.#content.write(text)) return;
    // A stream that is destroyed never drains, and the failed write says why.
    await (this.#content.destroyed
      ? this.#written
      : once(this.#content, "drain").catch(() => this.#written));
  }

  close(): Promise<void> {
    this.#content.end(this.#buffered);
    return this.#written;
  }

  /** Leaves no file, unless it has been closed. */
  async discard(): Promise<void> {
    this.#content.destroy(new Error("discarded"));
    await this.#written.catch(() => undefined);
  }
}
