import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import type { Texts } from "../table/table.ts";
import { checkFilled, levelsBytes, type Page } from "./page.ts";

/**
 * The texts of a page in the PLAIN encoding, which is how nearly all long text is stored. Each has
 * its length in front; they are moved together in place, so that no object is made for a row.
 */
export function plainTexts(page: Page, body: Buffer, maxLevel: number): Texts {
  const rows = page.to - page.from;
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const levels = new Uint8Array(rows);
  let at = levelsBytes(page, view, [maxLevel]);
  if (maxLevel > 0) {
    const v2Bytes = page.header.data_page_header_v2?.definition_levels_byte_length;
    readRleBitPackedHybrid({ view, offset: 0 }, 32 - Math.clz32(maxLevel), levels, v2Bytes);
  }
  const offsets = new Uint32Array(rows + 1);
  let end = 0;
  for (let row = 0; row < rows; row++) {
    if (levels[row] === maxLevel) {
      const length = view.getUint32(at, true);
      body.copyWithin(end, at + 4, at + 4 + length);
      at += 4 + length;
      end += length;
    }
    offsets[row + 1] = end;
  }
  checkFilled(body, at);
  return { bytes: body, offsets };
}
