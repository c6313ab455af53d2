import { readFileSync } from "node:fs";
import { join } from "node:path";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { train as trainCommand } from "../src/commands/train.ts";
import {
  prose,
  run,
  runJson,
  scratchFolder,
  start,
  tokenizerText,
  transcript,
} from "./pairmill.ts";

const TEXT = prose(1, 60_000);

function mergesOf(folder: string, output?: string): string[] {
  return JSON.parse(tokenizerText(folder, output)).model.merges.map((pair) => pair.join(""));
}

test("says a line for each phase, and writes what the library learns", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const outcome = await run(folder, "train a.txt -o out --vocab-size 500 --no-checkpoint");
  expect(transcript(outcome)).toMatchSnapshot();
  expect(outcome.stdout).toBe("Wrote out/tokenizer.json: 500 tokens\n");
  const files = (await train([TEXT], { vocabSize: 500 })).toFiles();
  for (const [name, text] of Object.entries(files)) {
    expect(readFileSync(join(folder, "out", name), "utf8")).toBe(text);
  }
});

test("passes each flag to the library under its own name", async () => {
  const folder = scratchFolder({ "a.txt": Buffer.from(`${TEXT}ﬁn`, "utf16le") });
  const flags = `--encoding utf-16le --documents lines --pattern gpt2 --normalize nfkc --special <b>
    --special <a> --eos-token </s> --bos-token <s> --pad-token <p> --unk-token <u> --max-word-bytes 6
    --vocab-size 300 --min-frequency 3 --alphabet chars --min-char-count 2 --max-token-bytes 4
    --min-word-count 2 --threads 2 --memory 1GiB --shard-size 16kB --chunk-size 4KiB --buffer-size 1M`;
  const outcome = await run(folder, ["train", "a.txt", "-o", "out", "-q", ...flags.split(/\s+/)]);
  expect(outcome).toEqual({ status: 0, stdout: "", stderr: "" });
  const expected = await train(`${TEXT}ﬁn`.split(/(?<=\n)/), {
    ...{ pattern: "gpt2", normalize: "nfkc", specials: ["<b>", "<a>"], maxWordBytes: 6 },
    ...{ eosToken: "</s>", bosToken: "<s>", padToken: "<p>", unkToken: "<u>", vocabSize: 300 },
    ...{ minFrequency: 3, alphabet: "chars", minCharCount: 2, maxTokenBytes: 4, minWordCount: 2 },
  });
  expect(tokenizerText(folder)).toBe(expected.toFiles()["tokenizer.json"]);
});

test("the defaults that the help names make the same job as no flags", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const flags = trainCommand.groups
    .flatMap(({ flags }) => Object.values(flags))
    .filter(
      (flag) =>
        /^(?!all|detected)\S+$/.test(flag.default ?? "") &&
        !/--encoding|--split|--wait-timeout/.test(flag.name),
    )
    .flatMap((flag) => [flag.name, flag.default]);
  const bare = await runJson(folder, "train a.txt -o bare");
  const spelled = await runJson(folder, ["train", "a.txt", "-o", "out", ...flags]);
  expect(tokenizerText(folder)).toBe(tokenizerText(folder, "bare"));
  expect(spelled).toMatchObject({ bytesReused: bare.bytes, mergesReused: bare.merges });
  expect(bare.warnings.join()).toMatch(/32,?768/);
});

test("--json prints one object, and its progress as JSON lines", async () => {
  const result = await runJson(
    scratchFolder(),
    "train - -o out --vocab-size 258",
    "red rod red rod",
  );
  expect(result).toMatchObject({
    ...{ documents: 1, bytes: 15, bytesReused: 0, words: 4, distinctWords: 3 },
    ...{ skippedDocuments: 0, vocabSize: 258 },
  });
  expect(result.peakMemoryBytes).toBeGreaterThan(1e7);
  expect(result.seconds).toBeGreaterThan(result.phases.learn + result.phases.write);
  const finished = result.events.filter(({ type }) => type === "finished");
  expect(finished.map(({ phase }) => phase)).toEqual(["count", "load", "learn"]);
  expect(JSON.stringify(result.events)).toMatch(/stdin/);
});

test("a second run does not read the first one's output or checkpoint", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const line = "train . -o . --vocab-size 300 --checkpoint saved";
  const first = await runJson(folder, line);
  expect(await runJson(folder, line)).toMatchObject({ bytes: first.bytes, documents: 1 });
});

test("saves what there is when the text runs out of pairs, and warns with the real size", async () => {
  const folder = scratchFolder({ "a.txt": "red rod" });
  const line = "train a.txt -o out --vocab-size 9000 --min-frequency 1 --no-checkpoint --quiet";
  expect(transcript(await run(folder, line))).toMatchSnapshot();
  expect(mergesOf(folder)).toHaveLength(5);
});

test("the order of the words does not matter", async () => {
  const folder = scratchFolder();
  const flags = "--min-frequency 1 --pattern whitespace";
  await runJson(folder, `train - -o out ${flags}`, "pq rs tu");
  await runJson(folder, `train - -o reversed ${flags}`, "tu rs pq");
  expect(mergesOf(folder)).toEqual(["pq", "rs", "tu"]);
  expect(tokenizerText(folder, "reversed")).toBe(tokenizerText(folder));
});

test("learns a blank line, and no piece of a special token", async () => {
  const text = "up\n\ndown ".repeat(500) + "cat<|sep|>dog".repeat(500);
  const folder = scratchFolder({ "a.txt": text });
  await runJson(folder, "train a.txt -o out --special <|sep|>");
  expect(mergesOf(folder)).toContain("ĊĊ");
  expect(mergesOf(folder).filter((token) => /[<|>]|se|ep/.test(token))).toEqual([]);
});

test("counts beyond 32 bits keep their order through counts files and a checkpoint", async () => {
  const table = `zz\t${2 ** 31 + 5}\nqq\t${2 ** 32 + 1}\nab\t9\n`;
  const folder = scratchFolder({ "a.counts.tsv": table });
  await runJson(folder, "merge a.counts.tsv -o a.counts");
  await runJson(folder, "train a.counts -o out --vocab-size 257");
  expect(await runJson(folder, "train a.counts -o out")).toMatchObject({ mergesReused: 1 });
  expect(mergesOf(folder)).toEqual(["qq", "zz", "ab"]);
});

test("a log gets a progress line every few seconds, even while the input stalls", async () => {
  const { child, ended, says } = start(scratchFolder(), "train - -o out --vocab-size 260");
  child.stdin?.write(TEXT);
  await says(/^(Counting|Working).*\n(Counting|Working).*\n/m);
  child.stdin?.end();
  const { status, stderr } = await ended;
  expect(status).toBe(0);
  expect(stderr).not.toContain("\r");
});

test("help shows examples, and the program alone is wrong usage", async () => {
  const folder = scratchFolder();
  expect(transcript(await run(folder, "count --help"))).toMatch(
    /--documents[\s\S]+Examples:[\s\S]+exit 0/,
  );
  expect(transcript(await run(folder, ""))).toMatch(/Commands:[\s\S]+Examples:[\s\S]+exit 2/);
});
