import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Tokenizer } from "@pairmill/core";
import { expect, test } from "vitest";
import { prose, run, runJson, scratchFolder, tokenizerText, transcript } from "./pairmill.ts";

const read = (...path: string[]) => JSON.parse(readFileSync(join(...path), "utf8"));

test("prune keeps what a text needs, with the template and the old ids", async () => {
  const folder = scratchFolder({
    "all.txt": "low low low new new",
    "new.txt": "new new low",
    "chat.jinja": "{{ messages }}",
  });
  const finishing = "--bos-token <s> --add-bos --chat-template chat.jinja";
  await runJson(folder, `train all.txt --alphabet chars --pattern whitespace ${finishing} -o all`);
  expect(
    transcript(await run(folder, "prune all --on new.txt --vocab-size 9 -o out")),
  ).toMatchInlineSnapshot(`
    "warning: the alphabet and the added tokens always stay, and take 7 of the 9 ids
    hint: a larger --vocab-size leaves more for the merges, on which compression depends
    Encoded 11 B in 0.0s: 1 document
    Bytes per token: 3.67 before, 2.20 after
    Wrote out/tokenizer.json: 9 of 11 tokens
    Wrote out/kept_tokens.json: the old id of each
    exit 0"
  `);
  expect(read(folder, "out/kept_tokens.json")).toEqual(
    read(import.meta.dirname, "fixtures/kept_tokens.version-1.json"),
  );
  expect(read(folder, "out/tokenizer_config.json").chat_template).toBe("{{ messages }}");
  const bos = read(folder, "out/tokenizer.json").model.vocab["<s>"];
  expect((await run(folder, "encode out --post-process", "new")).stdout).toBe(`${bos} 8\n`);

  // An extension keeps the ids, and so their list. Another tokenizer does not.
  const inPlace = await run(folder, "train all.txt --base out/tokenizer.json --add 2 -o out");
  expect(inPlace.stderr).toContain("warning: the result replaces out/tokenizer.json");
  expect(existsSync(join(folder, "out/kept_tokens.json"))).toBe(true);
  await runJson(folder, "train all.txt -o out");
  expect(existsSync(join(folder, "out/kept_tokens.json"))).toBe(false);

  expect(
    transcript(await run(folder, "prune all --on missing.txt --vocab-size 3 -o out")),
  ).toMatchInlineSnapshot(`
    "error: --vocab-size cannot be 3
    hint: the tokenizer has 11 tokens, and needs 7 for its special tokens and alphabet
    exit 2"
  `);
});

test("a pruned SentencePiece model has the same ids in both of its files", async () => {
  const text = prose(2, 2000);
  const folder = scratchFolder({ "all.txt": prose(1, 20_000), "some.txt": text });
  await runJson(folder, "train all.txt --sentencepiece --vocab-size 600 -o all");
  const result = await runJson(
    folder,
    "prune all/tokenizer.model --on - --vocab-size 400 -o out",
    text,
  );
  expect(result).toMatchObject({ bytes: Buffer.byteLength(text), vocabSize: 400 });
  expect(result).not.toHaveProperty("merges");
  const [model, json] = await Promise.all(
    ["model", "json"].map((kind) => run(folder, `encode out/tokenizer.${kind}`, text)),
  );
  expect(model).toMatchObject({ status: 0, stdout: json.stdout });
  expect(Math.max(...model.stdout.trim().split(" ").map(Number))).toBeLessThan(400);
  expect(read(folder, "out/kept_tokens.json").oldIds).toHaveLength(400);
});

test("audit shows each kind, and the page has every token as text", async () => {
  const folder = scratchFolder({
    "train.txt": "<b> <b> low low € € ₭ ₭",
    "on/a.txt": "low low low <b>",
    "on/b.txt": "low €",
  });
  await runJson(folder, ["train", "train.txt", "--regex", "\\S+", "-o", "out"]);
  expect(
    transcript(await run(folder, "audit out --on on --min-uses 2 --html audit.html")),
  ).toMatchInlineSnapshot(`
    "Encoded 22 B in 0.0s: 2 documents
    warning: the text has 10 tokens, too few to use each of 263 as often as --min-uses asks
    hint: audit on the text that the model will be trained on, or a large sample of it
    Of 263 tokens:
    Unreachable: none
    Unused: 4 (1.5%) that never occur in this text
      "\\xe2\\x82"  "<b"  "lo"  "₭"
      Add text that has them, or use \`pairmill prune\`, which keeps those that build others.
    Rare: 2 (0.8%) that occur only once
      "€"  "<b>"
      Train a smaller vocabulary, or drop the rarest with \`pairmill prune\`.
    Few documents: 2 (0.8%) that occur in only one document
      "€"  "<b>"
      Filter those documents out, or cut long ones short, and train again.
    Partial characters: 1 (0.4%) that hold part of a character
      "\\xe2\\x82"
      \`pairmill train --whole-characters\` leaves only those that build one character.

    Wrote audit.html
    exit 0"
  `);
  const page = readFileSync(join(folder, "audit.html"), "utf8");
  expect(page).toContain("&#34;&#60;b&#62;&#34;</code>");
  expect(page).not.toContain("<b>");
});

test("audit counts a document once, however it is cut and shared out", async () => {
  const documents = [1, 2, 3].map((seed) => prose(seed, 5000));
  const folder = scratchFolder(
    Object.fromEntries(documents.map((text, index) => [`text/${index}.txt`, text])),
  );
  await runJson(folder, "train text --vocab-size 700 -o out");
  const tokenizer = Tokenizer.fromJSON(tokenizerText(folder));
  const encoded = documents.map((text) => [...tokenizer.encode(text)]);
  const usesIn = (id: number) => encoded.map((ids) => ids.filter((each) => each === id).length);
  const where = (test: (uses: number, documents: number) => boolean) =>
    [...Array(700).keys()].slice(256).filter((id) => {
      const uses = usesIn(id).filter(Boolean);
      const total = uses.reduce((sum, more) => sum + more, 0);
      return test(total, uses.length);
    });
  const cut = "--threads 2 --shard-size 1000 --chunk-size 100";
  expect(await runJson(folder, `audit out --on text --min-documents 3 ${cut}`)).toMatchObject({
    unreachable: [],
    unused: where((uses) => uses === 0),
    rare: where((uses) => uses > 0 && uses < 10),
    fewDocuments: where((uses, count) => uses > 0 && count < 3),
  });
});

test("a recipe loads, prunes and audits as the commands do", async () => {
  const nodes = [
    { id: "whole", op: "load", path: "all" },
    { id: "small", op: "prune", inputs: "whole", on: "b.txt", vocabSize: 300, output: "small" },
    { id: "check", op: "audit", inputs: "small", on: "a.txt", output: "a.json", html: "a.html" },
  ];
  const folder = scratchFolder({
    "r/a.txt": prose(1, 9000),
    "r/b.txt": prose(2, 2000),
    "r/recipe.json": JSON.stringify({ nodes }),
  });
  await runJson(folder, "train r/a.txt --vocab-size 500 -o r/all");
  const { stdout } = await run(folder, "run r/recipe.json");
  expect(stdout).toMatch(/small.*: 300 tokens\nOf 300 tokens:\n.*Wrote r\/a.json, r\/a.html\n/s);
  await runJson(folder, "prune r/all --on r/b.txt --vocab-size 300 -o out");
  expect(tokenizerText(folder, "r/small")).toBe(tokenizerText(folder));
  expect(await runJson(folder, "audit out --on r/a.txt")).toMatchObject(read(folder, "r/a.json"));
});
