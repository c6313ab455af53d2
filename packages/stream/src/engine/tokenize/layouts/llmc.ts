// llm.c and modded-nanogpt: 256 int32 (magic, version, the number of ids, zeros), then the ids.
// There is no index, so only a special token can mark the documents.
import type { Layout } from "./layout.ts";

export const llmc: Layout = {
  extensions: [".bin"],
  dtypeFor: (vocabSize) => (vocabSize <= 2 ** 16 ? "uint16" : "uint32"),
  maxTokens: 2 ** 31 - 1,
  header({ dtype, tokens }) {
    const header = new Int32Array(256);
    header.set(dtype === "uint16" ? [20240520, 1, tokens] : [20240801, 7, tokens]);
    return new Uint8Array(header.buffer);
  },
  companions: () => [],
};
