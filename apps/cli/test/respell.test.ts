import { expect, test } from "vitest";
import { flagsInMessages } from "../src/commands/commands.ts";
import { exportCommand } from "../src/commands/export.ts";
import { run } from "../src/commands/run.ts";
import { train } from "../src/commands/train.ts";
import { respell } from "../src/output/respell.ts";

test.for([
  ["`vocabSize` cannot be 0", "--vocab-size cannot be 0"],
  ['pass `onError: "skip"`, or `minWordCount: 2`', "pass --on-error skip, or --min-word-count 2"],
  ["`memory: 314572800` or `memory: 1000`", "--memory 300MiB or --memory 1000"],
  ["pass `allowPartial: true`", "pass --allow-partial"],
  ['`specials: ["<s>", "it\'s `seed`"]`', "--special '<s>' --special 'it'\\''s `seed`'"],
  ["start each worker with `roots`", "start each worker with --root"],
  [
    'no field "a `seed` \\" `seed`"; check `field`',
    'no field "a `seed` \\" `seed`"; check --field',
  ],
  ['5".txt is bad: pass `format: "text"`', '5".txt is bad: pass --format text'],
  [
    "data/`seed`.txt, `merge`, `constructor`, `seed: x`",
    "data/`seed`.txt, `merge`, `constructor`, `seed: x`",
  ],
])("%s", ([message, expected]) => {
  expect(respell(message, flagsInMessages(train))).toBe(expected);
});

test("a command's own flag comes before another's of the same name", () => {
  expect(respell("`format` cannot be 1", flagsInMessages(exportCommand))).toBe("--to cannot be 1");
});

test("a recipe's parameters keep their spelling", () => {
  const message = "raise `memory` or `minWordCount`";
  expect(respell(message, flagsInMessages(run))).toBe("raise --memory or `minWordCount`");
});
