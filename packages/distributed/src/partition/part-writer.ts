import type { Folder } from "@pairmill/stream/internal";

/** Lines are gathered into writes of about this many characters. */
const WRITE_LENGTH = 2 ** 15;

/** Adapts pushed lines to storage, which pulls its content. The file appears when it is closed. */
export class PartWriter {
  readonly #writer: WritableStreamDefaultWriter<Uint8Array>;
  readonly #written: Promise<void>;
  #fail: (error: unknown) => void = () => undefined;
  #failure: unknown;
  #buffered = "";

  constructor(folder: Folder, name: string) {
    const { readable, writable } = new TransformStream<Uint8Array, Uint8Array>({
      start: (controller) => {
        this.#fail = (error) => controller.error(error);
      },
    });
    this.#writer = writable.getWriter();
    this.#written = folder.write(name, readable).catch((error) => {
      this.#failure = error;
      this.#fail(error);
    });
  }

  /** Returns whether it is time to `flush`. */
  add(line: string): boolean {
    this.#buffered += line;
    return this.#buffered.length >= WRITE_LENGTH;
  }

  async flush(): Promise<void> {
    const bytes = Buffer.from(this.#buffered);
    this.#buffered = "";
    await this.#writer.write(bytes).catch(() => this.#settle());
  }

  async close(): Promise<void> {
    await this.flush();
    await this.#writer.close().catch(() => undefined);
    await this.#settle();
  }

  /** Leaves no file, unless it has been closed. */
  async discard(): Promise<void> {
    this.#fail(new Error("discarded"));
    await this.#written;
  }

  async #settle(): Promise<void> {
    await this.#written;
    if (this.#failure) throw this.#failure;
  }
}
