import { PairmillError } from "../error.ts";
import { charLength, encodeUtf8, validCodePointAt } from "../unicode/utf8.ts";
import type { Batch } from "../words/batch.ts";

/** A caller's text as one document, checked. */
export function batchOf(text: string | Uint8Array): Batch {
  const bytes = typeof text === "string" ? encodeUtf8(text) : checked(text);
  return { bytes, ends: Uint32Array.of(bytes.length) };
}

function checked(bytes: Uint8Array): Uint8Array {
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw new PairmillError("INVALID_OPTION", "the text must be a string or a Uint8Array", {
      hint: "encode the texts of a list one by one",
    });
  }
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  for (let at = 0; at < bytes.length; ) {
    while (
      at + 8 < bytes.length &&
      ((view.getInt32(at, true) | view.getInt32(at + 4, true)) & 0x80808080) === 0
    ) {
      at += 8;
    }
    if (validCodePointAt(bytes, at) < 0) {
      throw new PairmillError("INVALID_TEXT", `the text is not UTF-8 at byte ${at}`, {
        hint: "convert it to UTF-8, or decode it with TextDecoder, which mends bad bytes",
      });
    }
    at += charLength(bytes[at]);
  }
  return bytes;
}
