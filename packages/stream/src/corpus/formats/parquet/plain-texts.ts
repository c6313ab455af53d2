import { readRleBitPackedHybrid } from "hyparquet/src/encoding.js";
import type { Texts } from "../table/table.ts";
import type { Page } from "./pages.ts";

/**
 * The texts of a page in the PLAIN encoding, which is how nearly all long text is stored. Each has
 * its length in front; they are moved together in place, so that no object is made for a row.
 */
export function plainTexts(page: Page, body: Buffer, maxLevel: number): Texts {
  const rows = page.to - page.from;
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  const levels = new Uint8Array(rows);
  let at = 0;
  if (maxLevel > 0) {
    const v2Bytes = page.header.data_page_header_v2?.definition_levels_byte_length;
    at = v2Bytes ?? 4 + view.getUint32(0, true);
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
  // One writer pads its pages with zeros.
  if (at > body.length || body.subarray(at).some((byte) => byte !== 0)) {
    throw new Error("a page's values do not fill it");
  }
  return { bytes: body, offsets };
}
