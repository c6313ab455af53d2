// datatrove and Nanotron. NAME.ds holds the bare ids, NAME.ds.index each document's end as a uint64,
// and NAME.ds.metadata three lines: `TOKENIZER|BYTES_OF_AN_ID`, the number of ids, and the same for
// people to read.
import { formatCount } from "@pairmill/core/internal";
import { idBytes } from "../../encode/id-writer.ts";
import { type IdFile, type Layout, uint64Bytes } from "./layout.ts";

export const datatrove: Layout = {
  extensions: [".ds"],
  dtypeFor: (vocabSize) => (vocabSize <= 2 ** 16 ? "uint16" : "uint32"),
  companions: (location) => [
    { location: `${location}.index`, content: index },
    { location: `${location}.metadata`, content: metadata },
  ],
};

async function* index(file: IdFile): AsyncGenerator<Uint8Array> {
  for await (const ends of file.ends()) yield uint64Bytes(ends);
}

/** The tokenizer is named by its hash, since a path would differ from machine to machine. */
function* metadata({ tokenizerSha256, dtype, tokens }: IdFile): Generator<Uint8Array> {
  yield Buffer.from(
    `sha256:${tokenizerSha256}|${idBytes(dtype)}\n${tokens}\n${formatCount(tokens)} T`,
  );
}
