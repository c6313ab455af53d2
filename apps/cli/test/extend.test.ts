import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { openCheckpoint } from "@pairmill/checkpoint";
import { loadTokenizer } from "@pairmill/stream";
import { expect, test } from "vitest";
import { madeUpText } from "../../../packages/stream/test/run/corpus.ts";
import { run, runJson, scratchFolder, tokenizerText, transcript } from "./pairmill.ts";

const text = madeUpText(300);

test("extending equals training to the larger size, and resumes only from the same base", async () => {
  const folder = scratchFolder({ "a.txt": text });
  const flags = "a.txt --pattern gpt2 --eos-token </s>";
  await runJson(folder, `train ${flags} --vocab-size 400 -o large`);
  await runJson(folder, "export large --to hf --vocab-size 300 -o base");
  await runJson(folder, "export large --to hf --vocab-size 301 -o other");

  const first = await runJson(folder, "train a.txt --base base --add 40 -o out");
  expect(first).toMatchObject({ vocabSize: 340, mergesReused: 0, bytesReused: first.bytes });
  const more = await runJson(folder, `train ${flags} --base base --add 100 -o out`);
  expect(more).toMatchObject({ vocabSize: 400, merges: 100, mergesReused: 40 });
  expect(tokenizerText(folder)).toBe(tokenizerText(folder, "large"));
  const other = await runJson(folder, "train a.txt --base other --add 99 -o out");
  expect(other.mergesReused).toBe(0);
  expect(tokenizerText(folder)).toBe(tokenizerText(folder, "large"));

  const [base, large] = await Promise.all(
    ["base", "large"].map((name) => loadTokenizer(join(folder, name))),
  );
  expect(more.compression).toEqual({
    bytesPerTokenBefore: more.bytes / base.count(text),
    bytesPerTokenAfter: more.bytes / large.count(text),
  });
  // A run that reuses no merges has these figures from the learner.
  expect(first.compression).toEqual({
    ...more.compression,
    bytesPerTokenAfter: more.bytes / large.truncate(340).count(text),
  });
  const checkpoint = await openCheckpoint(join(folder, ".pairmill"));
  expect((await checkpoint.load({ base, add: 50 })).toFiles()).toEqual(
    large.truncate(350).toFiles(),
  );
  expect((await checkpoint.load()).toFiles()).toEqual(large.toFiles());
});

test("extending writes the old ids of each new token, and keeps a chat template file", async () => {
  const folder = scratchFolder({ "old.txt": "low low", "new.txt": "lower lower lower" });
  await runJson(folder, "train old.txt --vocab-size 258 -o base");
  writeFileSync(join(folder, "base/chat_template.jinja"), "{{ messages }}");
  const outcome = await run(folder, "train new.txt --base base --add 2 --no-checkpoint -o out");
  expect(transcript(outcome)).toMatchInlineSnapshot(`
    "Counted 17 B in 0.0s: 3 words, 1 document
    Loaded 2 distinct words in 0.0s
    Learned 2 merges in 0.0s
    Bytes per token: 1.55 before, 3.40 after
    Wrote out/tokenizer.json: 260 tokens
    Wrote out/new_tokens.json: the old ids of 2 new tokens
    exit 0"
  `);
  const read = (file) => JSON.parse(readFileSync(file, "utf8"));
  expect(read(join(folder, "out/new_tokens.json"))).toEqual(
    read(new URL("fixtures/new_tokens.version-1.json", import.meta.url)),
  );
  expect(read(join(folder, "out/tokenizer_config.json")).chat_template).toBe("{{ messages }}");
});

test("an export encodes as its source does, or is refused with the reason", async () => {
  const folder = scratchFolder({ "a.txt": text });
  await runJson(folder, "train a.txt --pattern gpt2 --eos-token </s> --vocab-size 400 -o out");
  await runJson(folder, "export out --to gpt2 -o gpt2");
  await runJson(folder, "export out --to tiktoken -o my.tiktoken");
  const expected = [...(await loadTokenizer(join(folder, "out"))).encode(text)];
  for (const path of ["gpt2/vocab.json", "my.tiktoken"]) {
    const { files } = await runJson(folder, `tokenize ${path} a.txt -o ids.bin`);
    expect([...new Uint16Array(new Uint8Array(readFileSync(files.ids)).buffer)]).toEqual(expected);
  }

  await runJson(folder, "train a.txt --normalize nfc --vocab-size 300 -o nfc");
  expect(transcript(await run(folder, "export nfc --to tiktoken -o ranks"))).toMatchInlineSnapshot(`
    "error: a .tiktoken file cannot express NFC normalization
    hint: export to hf, which can
    exit 1"
  `);
});
