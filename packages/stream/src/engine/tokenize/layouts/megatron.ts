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
  for await (const lengths of forEachDocument(file, (start, end) => end - start)) {
    if (lengths.some((length) => length >= 2 ** 31)) throw tooLong(file);
    yield new Uint8Array(new Int32Array(lengths).buffer);
  }
  const width = idBytes(dtype);
  for await (const offsets of forEachDocument(file, (start) => width * start)) {
    yield uint64Bytes(offsets);
  }
  let sequence = 0;
  for await (const firsts of forEachDocument(file, () => sequence++)) yield uint64Bytes(firsts);
  yield uint64Bytes([documents]);
}

async function* forEachDocument(
  file: IdFile,
  value: (start: number, end: number) => number,
): AsyncGenerator<Float64Array> {
  let start = 0;
  for await (const ends of file.ends()) {
    const values = new Float64Array(ends.length);
    for (let i = 0; i < ends.length; start = ends[i++]) values[i] = value(start, ends[i]);
    yield values;
  }
}

function tooLong({ location }: IdFile): PairmillError {
  const message = `a document of ${showLocation(location)} has 2^31 tokens or more, which Megatron cannot index`;
  return new PairmillError("LIMIT_EXCEEDED", message, {
    hint: "divide the text, with `documents` or `separator`",
  });
}
