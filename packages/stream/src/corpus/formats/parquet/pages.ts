// hyparquet's own reader holds a whole column of a row group, so pages are read here, one at a time.
// That takes its inner modules, which is why package.json pins its exact version.

import { crc32 } from "node:zlib";
import type { PageHeader } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import type { ReadNeeds } from "../../documents/corpus-batch.ts";
import { loadCodec } from "../table/codecs.ts";
import { FileWindow, Scratch } from "../table/file-window.ts";
import { checkBlockSize, type TableFile } from "../table/table-file.ts";
import { type Chunk, encrypted } from "./footer.ts";
import type { Page } from "./page.ts";

const HEADER_BYTES = 16 * 1024;
const MAX_HEADER_BYTES = 16 * 1024 * 1024;

/** The pages found so far, so that the shards of a large row group walk its headers once. */
const directories = new WeakMap<Chunk, Page[]>();

/** Reads the pages of a column chunk, one at a time. */
export class Pages {
  readonly #window: FileWindow;
  readonly #scratch = new Scratch();
  readonly #directory: Page[];
  readonly #file: TableFile;
  readonly #chunk: Chunk;
  readonly #needs: ReadNeeds;
  readonly #share: number;

  /** Reading will probably stop after `share` of the chunk. */
  constructor(file: TableFile, chunk: Chunk, needs: ReadNeeds, share: number) {
    if (chunk.isEncrypted) throw encrypted(file);
    this.#file = file;
    this.#chunk = chunk;
    this.#needs = needs;
    this.#share = share;
    this.#window = new FileWindow(file);
    this.#directory = directories.get(chunk) ?? [];
    directories.set(chunk, this.#directory);
  }

  /** The data pages that hold values `[from, to)`. Of the others, only headers are read. */
  async *between(from: number, to: number): AsyncGenerator<Page> {
    for (let index = 0, reached = 0; reached < to; index++) {
      const page = this.#directory[index] ?? (await this.#find(index, reached >= from));
      if (!page) return;
      reached = page.to;
      if (page.to > Math.max(from, page.from)) yield page;
    }
  }

  /** It comes first, so it is known once any data page is. */
  dictionary(): Page {
    const [first] = this.#directory;
    if (first.header.type !== "DICTIONARY_PAGE") throw new Error("a dictionary is missing");
    return first;
  }

  /** A page's decompressed body, which is the caller's to change until the next is asked for. */
  async bodyOf({ header, start }: Page): Promise<Buffer> {
    const { compressed_page_size: storedBytes, uncompressed_page_size: size } = header;
    this.checkSize(Math.max(storedBytes, size));
    const unpack = await loadCodec(this.#chunk.codec, this.#file);
    const stored = await this.#window.read(start, start + storedBytes, this.#likelyEnd());
    if (header.crc !== undefined && crc32(stored) !== header.crc >>> 0) {
      throw new Error("a page fails its checksum");
    }
    // In the second version of the format, the levels before the values are never compressed.
    const v2 = header.data_page_header_v2;
    let plainBytes = v2 ? v2.definition_levels_byte_length + v2.repetition_levels_byte_length : 0;
    if (v2?.is_compressed === false) plainBytes = size;
    if (plainBytes > Math.min(size, storedBytes)) throw new Error("a page is too short");
    const body = this.#scratch.take(size);
    stored.copy(body, 0, 0, plainBytes);
    if (plainBytes < size) unpack(stored.subarray(plainBytes), body.subarray(plainBytes));
    return body;
  }

  /** Refuses a page that takes more bytes, in any of its forms, than there is room for. */
  checkSize(bytes: number): void {
    checkBlockSize(this.#file, bytes, this.#needs);
  }

  release(): void {
    this.#window.release();
    this.#scratch.release();
  }

  #likelyEnd(): number {
    const { start, end } = this.#chunk;
    return start + (end - start) * this.#share;
  }

  async #find(index: number, isWanted: boolean): Promise<Page | undefined> {
    const { end } = this.#chunk;
    const before: Page | undefined = this.#directory[index - 1];
    const at = before ? before.start + before.header.compressed_page_size : this.#chunk.start;
    if (at >= end) return undefined;
    // A header does not say how long it is.
    for (let length = HEADER_BYTES; ; length *= 32) {
      const last = Math.min(end, at + length);
      const bytes = await this.#window.read(at, last, isWanted ? this.#likelyEnd() : last);
      const reader = {
        view: new DataView(bytes.buffer, bytes.byteOffset, bytes.length),
        offset: 0,
      };
      let header: PageHeader;
      try {
        header = parquetHeader(reader);
      } catch (error) {
        if (last < end && length < MAX_HEADER_BYTES) continue;
        throw error;
      }
      const [start, from] = [at + reader.offset, before?.to ?? 0];
      const data = header.data_page_header ?? header.data_page_header_v2;
      const count = data?.num_values ?? 0;
      const least = Math.min(header.compressed_page_size, header.uncompressed_page_size, count);
      if (!(least >= 0 && start + header.compressed_page_size <= end)) {
        throw new Error("a page has an impossible size");
      }
      // Statistics are views of the window, and would keep it alive.
      if (data) data.statistics = undefined;
      this.#directory[index] = { header, start, from, to: from + count };
      return this.#directory[index];
    }
  }
}
