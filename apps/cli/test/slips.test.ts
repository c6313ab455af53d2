// The slips of a first day: each message must name the cause, and not what followed from it.
import { expect, test } from "vitest";
import { prose, run, runJson, scratchFolder } from "./pairmill.ts";

const TRAIN = "train a.txt --vocab-size 300 --pattern qwen2 --bos-token <s> --add-bos -o out";

test("a wrong file, format or setting is named", async () => {
  const folder = scratchFolder({ "a.txt": prose(1, 2000) });
  await Promise.all([TRAIN, "count a.txt -o a.counts"].map((line) => runJson(folder, line)));
  const uses = ["export out --to gguf -o out.gguf", "tokenize out a.txt -o ids.bin"];
  await Promise.all(uses.map((line) => runJson(folder, line)));
  const slips = {
    "export out --to GGUF -o x": "hf, tiktoken, gpt2, sentencepiece, gguf",
    "export out --to gguf -o out/tokenizer.json": "out/tokenizer.json would not be JSON",
    "train out -o x": "out is a tokenizer, not a corpus",
    "run out/tokenizer.json": "this is a tokenizer, not a recipe",
    "inspect ids.bin": "ids.bin holds ids, not text",
    "encode out.gguf": "writes GGUF files, and does not load them",
    "encode out/tokenizer_config.json": "give tokenizer.json itself",
    "tokenize a.txt out -o x.bin": "a.txt: this is in none of the formats of a tokenizer",
    "tokenize out a.txt -o x.ds": "or pass --layout datatrove",
    "train a.counts --digits 1 -o x": "a.counts was counted with --digits none, not 1\n",
    "train a.counts --sentencepiece -o x": "--sentencepiece none, not true",
  };
  for (const [line, message] of Object.entries(slips)) {
    expect.soft(await run(folder, line), line).toMatchObject({
      status: expect.toBeOneOf([1, 2]),
      stderr: expect.stringContaining(message),
    });
  }
});

test("what may not do as the user thinks is a warning", async () => {
  const folder = scratchFolder({ "a.txt": prose(1, 2000) });
  const trained = await run(folder, `${TRAIN} --special <a>,<b>`);
  expect(trained.stderr).toContain(
    'warning: "<a>,<b>" is one token; for several, repeat --special',
  );
  expect(await run(folder, "export out --to tiktoken -o ranks")).toMatchObject({
    status: 0,
    stderr: expect.stringContaining('warning: the post-processor adds "<s>" to each text'),
  });
  await runJson(folder, "export out --to gguf -o out");
  expect((await run(folder, TRAIN)).stderr).toContain(
    "out/tokenizer.gguf is from an earlier export",
  );
});
