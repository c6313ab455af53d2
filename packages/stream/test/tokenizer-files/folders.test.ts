// apps/bench/checks/test_folders.py holds the same folders to `transformers` itself.
import { cpSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { type Tokenizer, train } from "@pairmill/core";
import { describe, expect, test } from "vitest";
import { loadTokenizer, type RunEvent, saveTokenizer } from "../../src/index.ts";
import { scratchFolder } from "../scratch-folder.ts";

const fixture = (name: string) =>
  fileURLToPath(new URL(`fixtures/folders/${name}`, import.meta.url));
const load = (name: string) => loadTokenizer(fixture(name));
const idsOf = (tokenizer: Tokenizer, text: string) => [
  ...tokenizer.encode(text, { allowSpecial: true, postProcess: true }),
];
const extend = (base: Tokenizer) => train(["abab abab"], { base, add: 1 });

/** A copy of a fixture, with these files written over it. */
function variant(name: string, files: Record<string, object | string> = {}): string {
  const folder = scratchFolder();
  cpSync(fixture(name), folder, { recursive: true });
  for (const [file, content] of Object.entries(files)) {
    writeFileSync(
      join(folder, file),
      typeof content === "string" ? content : JSON.stringify(content),
    );
  }
  return folder;
}

async function reloaded(
  tokenizer: Tokenizer,
  format: "hf" | "gpt2" | "tiktoken",
): Promise<Tokenizer> {
  const folder = scratchFolder();
  await saveTokenizer(tokenizer, folder, { format });
  return loadTokenizer(folder);
}

describe.for([
  ["config-only-added", "<|image_pad|>", [260]],
  ["added-tokens-json", "[PAD]", [260]],
  ["qwen-vocab-merges", "12(x", [16, 17, 258]],
  ["prefix-space-config", "he", [220, 257]],
  ["roberta-vocab-merges", "he", [259, 257, 260]],
  ["gpt2-export-bos", "he", [259, 257]],
] as const)("%s", ([name, text, ids]) => {
  test("has the ids of transformers, which an extension keeps", async () => {
    const base = await load(name);
    const extended = await reloaded(await extend(base), "hf");
    expect([idsOf(base, text), idsOf(extended, text)]).toEqual([ids, ids]);
    expect(extended.tokenToId("ab")).toBe(base.vocabSize);
    expect(extended.roles).toEqual(base.roles);
  });

  test("keeps them in GPT-2's files", async () => {
    expect(idsOf(await reloaded(await load(name), "gpt2"), text)).toEqual(ids);
  });
});

test("special_tokens_map.json wins, unless the configuration lists the added tokens", async () => {
  expect((await load("map-wins")).roles).toEqual({ eosToken: "<|im_end|>" });
  const map = { "special_tokens_map.json": { eos_token: "<|image_pad|>", pad_token: "<pad>" } };
  const listed = await loadTokenizer(variant("config-only-added", map));
  expect([listed.roles, listed.vocabSize]).toEqual([{ eosToken: "<|endoftext|>" }, 261]);
});

test("vocab.json of an unknown class is refused until its pattern is given", async () => {
  const folder = variant("qwen-vocab-merges", {
    "tokenizer_config.json": { tokenizer_class: "Own" },
  });
  await expect(loadTokenizer(folder)).rejects.toThrow(/the tokenizer class "Own" is not supported/);
  expect(idsOf(await loadTokenizer(folder, { pattern: "qwen2" }), "12(x")).toEqual([16, 17, 258]);
});

test("a pattern is never ignored in silence", async () => {
  const loading = loadTokenizer(fixture("qwen-vocab-merges"), { pattern: "o200k" });
  await expect(loading).rejects.toThrow(
    /its class, Qwen2Tokenizer, splits text by the qwen2 pattern/,
  );
  const events: RunEvent[] = [];
  await loadTokenizer(fixture("map-wins"), {
    pattern: "o200k",
    onProgress: (event) => events.push(event),
  });
  expect(events).toEqual([
    { type: "warning", message: expect.stringMatching(/`pattern` does not apply/) },
  ]);
});

test("a tokenizer.json that splits unlike its class stands, and is saved with the generic class", async () => {
  const folder = variant("map-wins", {
    "tokenizer_config.json": { tokenizer_class: "Qwen2Tokenizer" },
  });
  const tokenizer = await loadTokenizer(folder);
  expect(idsOf(tokenizer, "12")).toEqual([256]);
  expect(tokenizer.toFiles()["tokenizer_config.json"]).toContain('"PreTrainedTokenizerFast"');
});

test("a post-processor that GPT-2's files cannot hold is refused", async () => {
  const folder = variant("gpt2-export-bos", { "tokenizer_config.json": {} });
  const tokenizer = await loadTokenizer(folder);
  expect(() => tokenizer.toFiles("gpt2")).toThrow(/cannot express .*post-processor/);
});

describe("an output folder with older files", () => {
  async function save(tokenizer: Tokenizer, folder: string, format: "hf" | "gpt2" | "tiktoken") {
    const events: RunEvent[] = [];
    await saveTokenizer(tokenizer, folder, { format, onProgress: (event) => events.push(event) });
    expect((await loadTokenizer(folder)).toFiles(format)).toEqual(tokenizer.toFiles(format));
    return events.map(({ type }) => type);
  }

  test("those that would overrule the new ones are set aside, and none is lost", async () => {
    const folder = scratchFolder({
      "chat_template.jinja": "OLD",
      "chat_template.jinja.old": "OLDER",
      "additional_chat_templates/tools.jinja": "TOOLS",
      "special_tokens_map.json": '{"eos_token": "</s>"}',
      "added_tokens.json": '{"[PAD]": 260}',
    });
    expect(await save(await load("map-wins"), folder, "hf")).toEqual(["warning"]);
    const kept = [
      "chat_template.jinja.old",
      "chat_template.jinja.old2",
      "additional_chat_templates/tools.jinja.old",
    ];
    expect(kept.map((name) => readFileSync(join(folder, name), "utf8"))).toEqual([
      "OLDER",
      "OLD",
      "TOOLS",
    ]);
  });

  test.for(["hf", "gpt2", "tiktoken"] as const)("exporting to %s in place", async (format) => {
    const [folder, base] = [scratchFolder(), await load("map-wins")];
    const tokenizer = await extend(base);
    const files = await saveTokenizer(tokenizer, folder, { base });
    expect(await save(tokenizer, folder, format)).toEqual([]);
    expect(readdirSync(folder).map((name) => join(folder, name))).toEqual(
      expect.arrayContaining(files),
    );
    await save(tokenizer.truncate(260), folder, format);
    expect(readdirSync(folder).includes("tokenizer.json.old")).toBe(format !== "hf");
  });
});

describe("as in tiktoken", () => {
  test("special tokens may share an id, which other formats cannot say", async () => {
    const tokenizer = await reloaded(await load("tiktoken-shared-id"), "tiktoken");
    expect(idsOf(tokenizer, "<|endofprompt|><|reserved_256|>")).toEqual([256, 256]);
    expect(tokenizer.decode([256])).toBe("<|endofprompt|>");
    expect(() => tokenizer.toFiles("hf")).toThrow(/share the id 256/);
    await expect(extend(tokenizer)).rejects.toThrow(/share the id 256/);
  });

  test.for(["tiktoken", "hf", "gpt2"] as const)(
    "a token may be empty, in %s too",
    async (format) => {
      const ranks = await loadTokenizer(fixture("tiktoken-empty-token/x.tiktoken"), {
        pattern: "gpt2",
      });
      const tokenizer = await reloaded(await extend(ranks), format);
      expect(idsOf(tokenizer, "ab")).toEqual([257]);
      expect(tokenizer.decode([97, 256, 98])).toBe("ab");
    },
  );
});
