import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { prose, run, runJson, scratchFolder, start, transcript } from "./pairmill.ts";

const tokenizer = await train(["red rod red rod"], { vocabSize: 262, specials: ["<|end|>"] });
const FILES = tokenizer.toFiles();

test("ids decode to exactly the text, whatever it holds", async () => {
  const text = `\ufeffwait , what ? \0\r\n\u2028\u0085\ufeff\x1b[2J 𓀀 year 73519 ${prose(2, 150_000)}`;
  const folder = scratchFolder({ ...FILES, "a.txt": text });
  const encoded = await run(folder, "encode . a.txt");
  expect(encoded.stdout).toBe(`${tokenizer.encode(text).join(" ")}\n`);
  const decoded = await run(folder, "decode tokenizer.json", encoded.stdout);
  expect(decoded).toEqual({ status: 0, stdout: text, stderr: "" });
});

test("--tokens shows the pieces, with nothing for a terminal to act on", async () => {
  const outcome = await run(
    scratchFolder(FILES),
    "encode . --tokens --allow-special",
    'red "é\x1b\x7f\n<|end|>',
  );
  expect(transcript(outcome)).toMatchSnapshot();
});

test("a special token is plain text unless it is allowed", async () => {
  const { ids, tokens } = await runJson(scratchFolder(FILES), "encode . --tokens", "<|end|>");
  expect(ids).not.toContain(0);
  expect(tokens.join("")).toBe("<|end|>");
});

test("decodes a pasted list", async () => {
  const list = JSON.stringify([...tokenizer.encode("red 🌹")]);
  expect(await runJson(scratchFolder(FILES), "decode .", list)).toMatchObject({ text: "red 🌹" });
});

test.for([
  ["decode .", "1 2 262"],
  ["decode .", "1 -2"],
  ["encode .", Buffer.of(0x61, 0xff)],
  ["encode . missing.txt", ""],
] as const)("%j is refused", async ([line, stdin]) => {
  expect(transcript(await run(scratchFolder(FILES), line, stdin))).toMatchSnapshot();
});

test("ends quietly when its reader has had enough", async () => {
  const { child, ended } = start(
    scratchFolder({ ...FILES, "a.txt": "x ".repeat(500_000) }),
    "encode . a.txt",
  );
  child.stdout?.once("data", () => child.stdout?.destroy());
  expect(await ended).toMatchObject({ status: 0, stderr: "" });
});
