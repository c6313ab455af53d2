// Megatron's IndexedDataset, with one sequence for each document. NAME.bin holds the bare ids.
// NAME.idx holds a header, and then each sequence's length (int32), each sequence's offset in bytes
// (int64), and each document's first sequence followed by the number of sequences (int64).
import { PairmillError } from "@pairmill/core";
import { showLocation } from "../../../storage/location.ts";
import { idBytes } from "../../encode/id-writer.ts";
import { type IdFile, type Layout, uint64Bytes } from "./layout.ts";

const MAGIC = "MMIDIDX\0\0";
const VERSION = 1;
const UINT16_CODE = 8;
/** Ids are far below 2^31, so their uint32 bytes are int32 bytes too. */
const INT32_CODE = 4;
const NUMBERS_AT_ONCE = 1 << 16;

export const megatron: Layout = {
  extensions: [".bin"],
  dtypeFor: (vocabSize) => (vocabSize < 65_500 ? "uint16" : "uint32"),
  companions: (location) => [{ location: location.replace(/\.\w+$/, ".idx"), content: index }],
};

async function* index(file: IdFile): AsyncGenerator<Uint8Array> {
  const { dtype, documents } = file;
  yield Buffer.concat([
    Buffer.from(MAGIC),
    uint64Bytes([VERSION]),
    Uint8Array.of(dtype === "uint16" ? UINT16_CODE : INT32_CODE),
    uint64Bytes([documents, documents + 1]),
  ]);
  let start = 0;
  for await (const ends of file.ends()) {
    yield new Uint8Array(lengthsOf(ends, start, file).buffer);
    start = ends.at(-1) ?? start;
  }
  // Each sequence starts where the one before it ends, and no sequence starts at the last end.
  if (documents > 0) yield uint64Bytes([0]);
  let left = documents - 1;
  for await (const ends of file.ends()) {
    yield uint64Bytes(ends.subarray(0, Math.max(0, left)), idBytes(dtype));
    left -= ends.length;
  }
  for (let first = 0; first <= documents; first += NUMBERS_AT_ONCE) {
    yield uint64Bytes(numbersFrom(first, Math.min(NUMBERS_AT_ONCE, documents + 1 - first)));
  }
}

function lengthsOf(ends: Float64Array, start: number, file: IdFile): Int32Array {
  const lengths = new Int32Array(ends.length);
  for (let i = 0; i < ends.length; start = ends[i++]) {
    if (ends[i] - start >= 2 ** 31) throw tooLong(file);
    lengths[i] = ends[i] - start;
  }
  return lengths;
}

function numbersFrom(first: number, count: number): Float64Array {
  const numbers = new Float64Array(count);
  for (let i = 0; i < count; i++) numbers[i] = first + i;
  return numbers;
}

function tooLong({ location }: IdFile): PairmillError {
  const message = `a document of ${showLocation(location)} has 2^31 tokens or more, which Megatron cannot index`;
  return new PairmillError("LIMIT_EXCEEDED", message, {
    hint: "divide the text, with `documents` or `separator`",
  });
}
