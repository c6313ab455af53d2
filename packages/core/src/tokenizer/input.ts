import { PairmillError } from "../error.ts";
import { invalidOption } from "../option.ts";
import { charLength, encodeUtf8, isContinuation, validCodePointAt } from "../unicode/utf8.ts";
import { type Batch, oneDocument } from "../words/batch.ts";
import { type EncoderExports, newEncoderInstance } from "./kernel.ts";

/** Text this short is validated faster here than in the kernel. */
const FEW_BYTES = 16;
const CHUNK_BYTES = 1 << 15;
/** The kernel reads this far on each side of a chunk. */
const MARGIN = 32;

/** A caller's text as one document, checked. */
export function batchOf(text: string | Uint8Array): Batch {
  return oneDocument(typeof text === "string" ? encodeUtf8(text) : checked(text));
}

const scratch = new Uint8Array(1 << 18);
const encoder = new TextEncoder();

/** The same, valid until the next call. A short string is then not measured first, nor allocated for. */
export function borrowedBatchOf(text: string | Uint8Array): Batch {
  if (typeof text !== "string" || 3 * text.length > scratch.length) return batchOf(text);
  return oneDocument(scratch.subarray(0, encoder.encodeInto(text, scratch).written));
}

function checked(bytes: Uint8Array): Uint8Array {
  if (!ArrayBuffer.isView(bytes) || bytes.BYTES_PER_ELEMENT !== 1) {
    throw invalidOption(
      "the text must be a string or a Uint8Array",
      "encode the texts of a list one by one",
    );
  }
  if (bytes.length > FEW_BYTES && isUtf8(bytes)) return bytes;
  for (let at = 0; at < bytes.length; at += charLength(bytes[at])) {
    if (validCodePointAt(bytes, at) >= 0) continue;
    throw new PairmillError("INVALID_TEXT", `the text is not UTF-8 at byte ${at}`, {
      hint: "convert it to UTF-8, or decode it with TextDecoder, which replaces invalid bytes",
    });
  }
  return bytes;
}

let validator: { kernel: EncoderExports; address: number } | undefined;

function isUtf8(bytes: Uint8Array): boolean {
  if (!validator) {
    const kernel = newEncoderInstance();
    validator = { kernel, address: kernel.allocate(CHUNK_BYTES + 2 * MARGIN) + MARGIN };
  }
  const { kernel, address } = validator;
  const memory = new Uint8Array(kernel.memory.buffer);
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = Math.min(start + CHUNK_BYTES, bytes.length);
    for (let i = 0; i < 3 && isContinuation(bytes[end]); i++) end--;
    memory.set(bytes.subarray(start, end), address);
    if (!kernel.isUtf8(address, end - start)) return false;
  }
  return true;
}
