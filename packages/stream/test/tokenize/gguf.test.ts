// The benchmark's `gguf` suite holds these files, and these refusals, to llama.cpp itself.
import { join } from "node:path";
import { gguf } from "@huggingface/gguf";
import { Tokenizer, train } from "@pairmill/core";
import { expect, it } from "vitest";
import { runRecipe, saveTokenizer } from "../../dist/index.js";
import { madeUpText } from "../run/corpus.ts";
import { scratchFolder } from "../scratch-folder.ts";

const TEXT = madeUpText(200);
const trained = (options) => train([TEXT], { vocabSize: 400, ...options });

async function keysOf(tokenizer, options = {}) {
  const [file] = await saveTokenizer(tokenizer, scratchFolder(), { format: "gguf", ...options });
  const { metadata } = await gguf(file, { allowLocalFile: true });
  const short = (key) => key.replace(/^tokenizer\.(ggml\.)?/, "");
  return Object.fromEntries(Object.entries(metadata).map(([key, value]) => [short(key), value]));
}

it("holds a byte-level tokenizer with its roles and template", async () => {
  const roles = { bosToken: "<s>", eosToken: "</s>", addBos: true, chatTemplate: "{{ a }}" };
  const tokenizer = await trained({ pattern: "cl100k", added: ["<think>"], ...roles });
  const { vocab, merges } = tokenizer.toJSON().model;
  expect(await keysOf(tokenizer)).toMatchObject({
    version: 3,
    model: "gpt2",
    pre: "dbrx",
    tokens: Array.from({ length: 400 }, (_, id) => tokenizer.idToToken(id)),
    token_type: [3, 3, ...Array(397).fill(1), 4],
    merges: merges.map((pair) => pair.join(" ")),
    bos_token_id: vocab["<s>"],
    eos_token_id: vocab["</s>"],
    add_bos_token: true,
    add_eos_token: false,
    chat_template: "{{ a }}",
  });
});

it("holds SentencePiece's scores and types", async () => {
  const keys = await keysOf(await trained({ sentencepiece: true }));
  expect(keys).toMatchObject({ model: "llama", add_space_prefix: true, unknown_token_id: 0 });
  expect(keys.token_type.slice(0, 4)).toEqual([2, 3, 3, 6]);
  expect(keys.scores.slice(260, 263)).toEqual([-1, -2, -3]);
});

it("scores an added run of spaces that merges make too, as Gemma has", async () => {
  const texts = [TEXT, "a    b".repeat(99)];
  const plain = await train(texts, { sentencepiece: true, prefixSpace: false, vocabSize: 400 });
  const [json, id] = [plain.toJSON(), plain.tokenToId("▁▁")];
  json.added_tokens.push({ ...json.added_tokens[0], id, content: "▁▁", special: false });
  const [before, after] = await Promise.all(
    [plain, Tokenizer.fromJSON(json)].map((each) => keysOf(each)),
  );
  expect(after.token_type).toEqual(before.token_type.with(id, 4));
  expect(after.scores).toEqual(before.scores);
});

it.for([
  [{}, /combining marks/, "gpt-4o"],
  [{ pattern: "qwen2", normalize: "nfc" }, /no NFC/, "qwen2"],
  [{ pattern: "cl100k", digits: 2 }, /none of its pre-tokenizers/, "dbrx"],
  [{ pattern: "gpt2", added: ["ab", "bcd"] }, /takes "bcd" before "ab"/, "gpt-2"],
  [{ sentencepiece: true, added: ["<think>"] }, /prefix space after .*<think>/, "default"],
])("refuses %o, and under inexact warns", async ([options, reason, pre]) => {
  const tokenizer = await trained(options);
  await expect(keysOf(tokenizer)).rejects.toThrow(reason);
  const events = [];
  const keys = await keysOf(tokenizer, { inexact: true, onProgress: (e) => events.push(e) });
  expect(keys.pre).toBe(pre);
  expect(events).toEqual([{ type: "warning", message: expect.stringMatching(reason) }]);
});

it("tells a recipe before it counts that the pattern will not export", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const nodes = [
    { id: "text", op: "source", paths: join(folder, "a.txt") },
    { id: "t", op: "train", inputs: "text", vocabSize: 300, output: join(folder, "t") },
    { id: "e", op: "export", inputs: "t", to: "gguf", output: join(folder, "v.gguf") },
  ];
  const events = [];
  const { failures } = await runRecipe({ nodes }, { onProgress: (event) => events.push(event) });
  expect(Object.keys(failures)).toEqual(["e"]);
  expect(events[0]).toMatchObject({ type: "warning", message: expect.stringMatching(/llama.cpp/) });
});
