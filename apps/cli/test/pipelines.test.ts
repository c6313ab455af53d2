import { expect, test } from "vitest";
import { LLAMA } from "../../../packages/core/test/twin/llama.ts";
import { run, runJson, scratchFolder } from "./pairmill.ts";

const withModel = (model: object): string =>
  JSON.stringify({ ...LLAMA, model: { ...LLAMA.model, ...model } });
const FILES = {
  "llama.json": withModel({}),
  "lossy.json": withModel({ byte_fallback: false, unk_token: null }),
  "dropout.json": withModel({ dropout: 0.1 }),
  "a.txt": "the tin hat!",
};

test("--post-process adds the tokens of the post-processor, and --tokens shows spaces", async () => {
  const { stdout } = await run(
    scratchFolder(FILES),
    "encode llama.json --post-process --tokens",
    "the é",
  );
  expect(stdout).toBe('1\t"<s>"\n267\t" the"\n258\t" "\n197\t"\\xc3"\n171\t"\\xa9"\n');
});

test("ids that arrive in several reads decode as one text", async () => {
  const text = "the 𓀀 in é ".repeat(8000);
  const { stdout } = await run(scratchFolder(FILES), "encode llama.json", text);
  expect(await run(scratchFolder(FILES), "decode llama.json", stdout)).toEqual({
    status: 0,
    stdout: text,
    stderr: "",
  });
});

test.for(["encode lossy.json a.txt", "eval lossy.json --on a.txt"])(
  "%s warns of text with no id",
  async (line) => {
    const { status, stderr } = await run(scratchFolder(FILES), line);
    expect(status).toBe(0);
    expect(stderr).toMatch(/warning: .* has no id for .* U\+0021/);
  },
);

test("eval goes on without a tokenizer that is refused, unless it is the only one", async () => {
  expect(
    await runJson(scratchFolder(FILES), "eval dropout.json llama.json --on a.txt"),
  ).toMatchObject({
    tokenizers: [{ name: "llama.json" }],
    warnings: [expect.stringMatching(/dropout\.json: model\.dropout is not supported/)],
  });
  expect(await run(scratchFolder(FILES), "eval dropout.json --on a.txt")).toMatchObject({
    status: 1,
  });
});
