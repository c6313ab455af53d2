import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer, train } from "@pairmill/core";
import { describe, expect, test } from "vitest";
import { prose, run, runJson, scratchFolder, start } from "./pairmill.ts";
import { REDIS, startRedis } from "./redis.ts";

const TEXT = prose(1, 60_000).replaceAll(".\n", " 2048.<|end|>\n");
const TRAIN = "train a.txt --vocab-size 600 --shard-size 8KiB";

const own = await train([TEXT], {
  vocabSize: 300,
  eosToken: "<|end|>",
  added: ["<think>"],
  addEos: true,
});
const byteLevel = {
  type: "ByteLevel",
  add_prefix_space: false,
  trim_offsets: true,
  use_regex: true,
};
const pretokenizers = [{ type: "Digits", individual_digits: true }, byteLevel];
const like = Tokenizer.fromJSON(
  { ...own.toJSON(), pre_tokenizer: { type: "Sequence", pretokenizers } },
  { eos_token: "<|end|>", chat_template: "{{ eos_token }}" },
);
const FILES = {
  "a.txt": TEXT,
  "chat.jinja": "{{ eos_token }}<|user|>",
  ...Object.fromEntries(
    Object.entries(like.toFiles()).map(([name, text]) => [`old/${name}`, text]),
  ),
};

function filesIn(folder: string, output = "out"): Record<string, string> {
  const names = ["tokenizer.json", "tokenizer_config.json"];
  return Object.fromEntries(
    names.map((name) => [name, readFileSync(join(folder, output, name), "utf8")]),
  );
}

describe("--like gives the library's files", async () => {
  const expected = (await train([TEXT], { like, vocabSize: 600 })).toFiles();
  const line = `${TRAIN} --like old -o out`;

  test("on ranks with threads", async () => {
    const folder = scratchFolder(FILES);
    await Promise.all(
      [0, 1].map((rank) => runJson(folder, `${line} --threads 2 --rank ${rank} --world-size 2`)),
    );
    expect(filesIn(folder)).toEqual(expected);
  });

  test.skipIf(!REDIS)("on the queue", async () => {
    const [folder, { url }] = [scratchFolder(FILES), await startRedis()];
    start(folder, `worker --queue ${url} --threads 1`);
    await runJson(folder, `${line} --queue ${url}`);
    expect(filesIn(folder)).toEqual(expected);
  });

  test("from a counts file", async () => {
    const folder = scratchFolder(FILES);
    await runJson(folder, "count a.txt --like old -o a.counts");
    await runJson(folder, "train a.counts --vocab-size 600 --like old -o out");
    expect(filesIn(folder)).toEqual(expected);
  });

  test("in a recipe, whose paths start at its folder", async () => {
    const recipe = `settings: { vocabSize: 600 }
nodes:
  - { id: text, op: source, paths: ../a.txt }
  - { id: out, op: train, inputs: text, like: ../old }
  - { id: chat, op: train, inputs: text, like: ../old, reserved: 3, chatTemplate: ../chat.jinja }`;
    const folder = scratchFolder({ ...FILES, "job/recipe.yaml": recipe });
    const { warnings } = await runJson(folder, "run job/recipe.yaml");
    expect(filesIn(folder, "job/out")).toEqual(expected);
    const chat = await train([TEXT], {
      like,
      vocabSize: 600,
      reserved: 3,
      chatTemplate: FILES["chat.jinja"],
    });
    expect(filesIn(folder, "job/chat")).toEqual(chat.toFiles());
    expect(warnings).toEqual(['the chat template names "<|user|>", which is not a token']);
  });
});

test("estimate counts the words that --like would", async () => {
  const folder = scratchFolder(FILES);
  const forecast = await runJson(folder, "estimate a.txt --like old --reserved 8");
  const counted = await runJson(folder, "count a.txt --like old -o a.counts");
  expect(forecast.distinctWords.expected).toBe(counted.distinctWords);
});

test("inspect prints the whole pipeline", async () => {
  const { stdout } = await run(scratchFolder(FILES), "inspect old");
  expect(stdout).toMatchInlineSnapshot(`
    "Tokenizer old/tokenizer.json
      tokens      300
      merges      42
      longest     7 bytes
      settings    --special '<|end|>' --added '<think>' --eos-token '<|end|>'
      template    for chat
    Pipeline
      normalizer      none
      pre-tokenizer   Digits: individual_digits
                      ByteLevel: trim_offsets, use_regex
      model           BPE
      post-processor  TemplateProcessing: text "<|end|>"
      decoder         ByteLevel
    "
  `);
});

test("finishing in another way reads no text and learns nothing", async () => {
  const folder = scratchFolder(FILES);
  const tokens = `${TRAIN} --eos-token <|end|> --added <think>`;
  await runJson(folder, `${tokens} -o plain`);
  const line = `${tokens} --reserved 9 --specials-at last --add-eos --chat-template chat.jinja --model-max-length 99`;
  const again = await runJson(folder, `${line} -o out`);
  expect(again).toMatchObject({
    vocabSize: 600,
    bytesReused: again.bytes,
    mergesReused: again.merges,
  });
  expect(again.warnings).toEqual(['the chat template names "<|user|>", which is not a token']);
  await runJson(folder, `${line} --no-checkpoint -o direct`);
  expect(filesIn(folder)).toEqual(filesIn(folder, "direct"));
});

test("counts remember what their tokens are for, through a merge", async () => {
  const folder = scratchFolder(FILES);
  await runJson(
    folder,
    "count a.txt --special <|pad|> --eos-token <|end|> --added <think> -o a.counts",
  );
  await runJson(folder, "merge a.counts -o b.counts");
  await runJson(folder, "train b.counts --vocab-size 600 --add-eos -o out");
  const tokens = { specials: ["<|pad|>"], eosToken: "<|end|>", added: ["<think>"] };
  expect(filesIn(folder)).toEqual(
    (await train([TEXT], { ...tokens, vocabSize: 600, addEos: true })).toFiles(),
  );
});

test("extending for Hindi names a pattern that cuts its words at their vowel signs", async () => {
  const hindi = "सभी मनुष्यों को गौरव और अधिकारों के मामले में जन्मजात स्वतन्त्रता प्राप्त है। ".repeat(3);
  const cutting = (await train([TEXT], { vocabSize: 300, pattern: "qwen2" })).toFiles();
  const folder = scratchFolder({
    "hi.txt": hindi,
    "qwen.json": cutting["tokenizer.json"],
    "o200k.json": JSON.stringify(own),
  });
  const cut = await run(folder, "train hi.txt --base qwen.json --add 500 -o out");
  expect(cut.stderr).toContain("warning: the qwen2 pattern ends a word at each combining mark");
  expect(cut.stderr).not.toContain("add text");
  const whole = await run(folder, "train hi.txt --base o200k.json --add 500 -o out");
  expect(whole.stderr).toMatch(/no more pairs occur often enough\nhint: add text/);
});
