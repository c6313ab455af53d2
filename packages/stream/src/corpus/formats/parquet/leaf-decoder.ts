import type { DecodedArray } from "hyparquet";
import { convert, DEFAULT_PARSERS } from "hyparquet/src/convert.js";
import { readDataPage, readDataPageV2 } from "hyparquet/src/datapage.js";
import { readPlain } from "hyparquet/src/plain.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel } from "hyparquet/src/schema.js";
import { type Leaf, nodeOf } from "./columns.ts";
import { checkDeltas, type DeltaSizes } from "./deltas.ts";
import { checkFilled, encodingOf, levelsBytes, type Page, wrongCount } from "./page.ts";
import type { Pages } from "./pages.ts";

type Decoder = Parameters<typeof readDataPage>[2];
type Levels = ReturnType<typeof readDataPage>["definitionLevels"];

export interface DecodedPage {
  /** Those that are not null. */
  values: DecodedArray;
  definitionLevels: Levels;
  repetitionLevels: Levels;
}

/** What a decoded value adds to the size of its page, which is charged several times over. */
const VALUE_BYTES = { object: 40, other: 8 };

/** JSON stays the text that it is. */
export const PARSERS: Decoder["parsers"] = {
  ...DEFAULT_PARSERS,
  jsonFromBytes: DEFAULT_PARSERS.stringFromBytes,
};

/** Decodes the pages of a leaf, in any encoding. Its dictionary is read only if a page needs it. */
export class LeafDecoder {
  readonly #decoder: Decoder;
  #dictionary: DecodedArray | undefined;
  readonly #pages: Pages;
  readonly #isRaw: boolean;

  /** `isRaw` leaves byte strings as views, which are valid until the next page. */
  constructor(pages: Pages, leaf: Leaf, isRaw: boolean) {
    this.#pages = pages;
    this.#isRaw = isRaw;
    const { element, path } = nodeOf(leaf);
    if (!element.type) throw new Error("a column has no type");
    const place = { element, type: element.type, schemaPath: leaf.trail, pathInSchema: path };
    const isString = ["ENUM", "JSON"].includes(element.converted_type ?? "");
    this.#decoder = { ...place, codec: "UNCOMPRESSED", parsers: PARSERS, utf8: isString };
  }

  async decode(page: Page): Promise<DecodedPage> {
    const { header } = page;
    const usesDictionary = encodingOf(page)?.endsWith("_DICTIONARY");
    if (usesDictionary) this.#dictionary ??= await this.#readDictionary();
    const shared = await this.#pages.bodyOf(page);
    const body = this.#isRaw ? shared : new Uint8Array(shared);
    const deltas = this.#checkDeltas(page, body);
    const makesObjects = this.#decoder.type.endsWith("BYTE_ARRAY") && !usesDictionary;
    const valueBytes = makesObjects ? VALUE_BYTES.object : VALUE_BYTES.other;
    this.#pages.checkSize((deltas?.textBytes ?? body.length) + valueBytes * (page.to - page.from));
    const { dataPage, ...levels } = header.data_page_header
      ? readDataPage(body, header.data_page_header, this.#decoder)
      : readDataPageV2(body, header, this.#decoder);
    if (deltas && deltas.values !== dataPage.length) throw wrongCount();
    const dictionary = this.#dictionary;
    if (!usesDictionary || !dictionary) {
      return { ...levels, values: this.#converted(dataPage, body) };
    }
    const values = Array.from(dataPage as number[], (key) => {
      if (!(key >= 0 && key < dictionary.length)) throw new Error("a key is not in its dictionary");
      return dictionary[key];
    });
    return { ...levels, values };
  }

  #checkDeltas(page: Page, body: Uint8Array): DeltaSizes | undefined {
    const encoding = encodingOf(page);
    if (!encoding?.startsWith("DELTA_")) return undefined;
    const { schemaPath, type } = this.#decoder;
    const view = new DataView(body.buffer, body.byteOffset, body.length);
    const maxLevels = [getMaxRepetitionLevel(schemaPath), getMaxDefinitionLevel(schemaPath)];
    const cursor = { view, offset: levelsBytes(page, view, maxLevels) };
    const sizes = checkDeltas(cursor, encoding, page.to - page.from, type === "INT32" ? 32 : 64);
    checkFilled(body, cursor.offset);
    return sizes;
  }

  async #readDictionary(): Promise<DecodedArray> {
    const page = this.#pages.dictionary();
    const body = new Uint8Array(await this.#pages.bodyOf(page));
    const count = page.header.dictionary_page_header?.num_values ?? 0;
    if (count > 8 * body.length) throw new Error("a dictionary has an impossible size");
    const { type, element } = this.#decoder;
    const reader = { view: new DataView(body.buffer), offset: 0 };
    const values = readPlain(reader, type, count, element.type_length);
    if (type === "BYTE_ARRAY" && reader.offset !== body.length) {
      throw new Error("a dictionary does not fill its page");
    }
    return this.#converted(values, body);
  }

  #converted(values: DecodedArray, body: Uint8Array): DecodedArray {
    if (!this.#isRaw) return convert(values, this.#decoder);
    // The page lies in a larger buffer, where an overlong value would find stale bytes.
    const isOutside = (value: Uint8Array): boolean =>
      value.buffer === body.buffer &&
      value.byteOffset + value.length > body.byteOffset + body.length;
    if ((values as Uint8Array[]).some(isOutside)) throw new Error("a value runs past its page");
    return values;
  }
}
