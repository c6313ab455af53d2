import { execFile } from "node:child_process";
import { readdirSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { expect, test } from "vitest";

/** What each example must print. */
const OUTPUTS = {
  "balance-languages": /^(\w+ × [\d.]+: \d+ tokens, now \d+\n){4}.* needs [1-9]\d% fewer tokens\n$/,
  "estimate-then-train":
    /expecting [\d,]+ distinct words.*\n.*\nfound [\d,]+, in the range: true\nwithin the budget: true\n/,
  "quick-start": /Learned 32,768 tokens[\s\S]+All\| human\|.* rights\|/,
  "train-from-strings": /\| right\|.*\ndecoded: Everyone has the right to éducation\.\n/,
  "train-from-files": /learn: .*\n\d+ documents, \d+ distinct words\nloaded 4000 tokens\n/,
  "mix-by-recipe":
    /read [1-9]\d* bytes.*\n.*\(70.*\(30.*\nread 0 bytes, trained 1000 and 4000 tokens\n/,
  "ship-a-tokenizer":
    /tokenizer: out\/hf\/tokenizer.json[\s\S]+gguf: out\/vocab.gguf\n[\s\S]+eval.html\n/,
  "interrupt-and-resume":
    /stopped with \d+ of 8000 tokens[\s\S]+reused all the text and [1-9]\d* merges\nsame as an undisturbed run: true\n/,
};

/** These are run by cluster.test.ts. */
const NEED_REDIS = ["queue-pool"];

test("every example is run", () => {
  const programs = readdirSync(new URL("../src", import.meta.url)).filter((name) =>
    name.endsWith(".ts"),
  );
  expect(programs.map((name) => name.slice(0, -3)).sort()).toEqual(
    [...Object.keys(OUTPUTS), ...NEED_REDIS].sort(),
  );
});

test.for(Object.entries(OUTPUTS))("%s", async ([name, output]) => {
  const program = fileURLToPath(new URL(`../dist/${name}.js`, import.meta.url));
  const { stdout, stderr } = await promisify(execFile)(process.execPath, [program]);
  expect(stdout).toMatch(output);
  expect(stderr).toBe("");
});
