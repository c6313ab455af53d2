import { byteToken } from "../../src/pipeline/components/byte-fallback.ts";

const MERGES = ["▁ t", "h e", "▁t he", "▁ ▁", "▁ a", "e ▁", "i n"];
const BYTES = Array.from({ length: 256 }, (_, byte) => byteToken(byte));
const TOKENS = [
  "<unk>",
  "<s>",
  ...BYTES,
  ..."▁aehint",
  ...MERGES.map((merge) => merge.replace(" ", "")),
];

/** A small tokenizer.json with the pipeline of Llama 2. */
export const LLAMA = {
  added_tokens: [{ id: 1, content: "<s>", special: true }],
  normalizer: {
    type: "Sequence",
    normalizers: [
      { type: "Prepend", prepend: "▁" },
      { type: "Replace", pattern: { String: " " }, content: "▁" },
    ],
  },
  pre_tokenizer: null,
  post_processor: {
    type: "TemplateProcessing",
    single: [{ SpecialToken: { id: "<s>", type_id: 0 } }, { Sequence: { id: "A", type_id: 0 } }],
    special_tokens: { "<s>": { id: "<s>", ids: [1], tokens: ["<s>"] } },
  },
  decoder: {
    type: "Sequence",
    decoders: [
      { type: "Replace", pattern: { String: "▁" }, content: " " },
      { type: "ByteFallback" },
      { type: "Fuse" },
      { type: "Strip", content: " ", start: 1, stop: 0 },
    ],
  },
  model: {
    type: "BPE",
    unk_token: "<unk>",
    fuse_unk: true,
    byte_fallback: true,
    vocab: Object.fromEntries(TOKENS.map((token, id) => [token, id])),
    merges: MERGES,
  },
};
