// What has been released keeps working. Each folder of fixtures was written by record.ts from a
// build of that release, and is never written again. The version-1 tests of each package hold the
// rest: a whole checkpoint, a recipe with every operator, and each file format.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { Validator } from "@cfworker/json-schema";
import { describe, expect, onTestFinished, test } from "vitest";
import { serveBucket } from "../../packages/checkpoint/test/serve-bucket.ts";
import { scratchFolder } from "../../packages/stream/test/scratch-folder.ts";
import { useS3 } from "../../packages/stream/test/storage/s3-environment.ts";
import { ROOT } from "../../scripts/published.ts";
import { runCommands } from "./commands.ts";
import { CORPUS } from "./corpus.ts";
import { usagesIn } from "./flags.ts";
import { lostFrom } from "./libraries.ts";
import { casesOf, importPackage } from "./settings.ts";

const FIXTURES = join(import.meta.dirname, "fixtures");
const cases = await casesOf(ROOT);
const { trainCorpus } = await importPackage(ROOT, "stream");

const today = (path: string) => readFileSync(join(ROOT, path), "utf8");
const without = (all: string[], kept: string[]) => all.filter((one) => !kept.includes(one));

describe.for(readdirSync(FIXTURES))("release %s", (release) => {
  const recorded = (name: string) => readFileSync(join(FIXTURES, release, name), "utf8");

  test("every export is still there, with its members, parameters and types", () => {
    // Three things that were never released show that the comparison can fail.
    const listing = recorded("libraries.txt")
      .replace("interface DecodeOptions {", "function invented(): void\n$&")
      .replace("interface NewToken {", "$&\n  invented: number")
      .replace("type Dtype =", '$& | "invented"');
    const lost = lostFrom(listing);
    expect(lost).toEqual(
      expect.arrayContaining(["invented", "NewToken.invented", 'Dtype: "invented"']),
    );
    expect(lost.filter((loss) => !loss.includes("invented"))).toEqual([]);
  });

  test("every command still takes its operands and flags", () => {
    const usages = usagesIn(recorded("flags.txt"));
    expect(usages).toContain("train --pattern gpt2");
    expect(without(usages, usagesIn(today("apps/cli/api.txt")))).toEqual([]);
  });

  test("every command still prints its --json members", () => {
    const printed = runCommands(ROOT, scratchFolder());
    for (const [line, members] of Object.entries<string[]>(
      JSON.parse(recorded("json-members.json")),
    )) {
      expect.soft(without(members, printed[line]), line).toEqual([]);
    }
  });

  test("a recipe may still have every parameter", () => {
    const schema = new Validator(JSON.parse(today("packages/stream/recipe.schema.json")), "7");
    const recipes = recorded("recipes.jsonl").trim().split("\n");
    expect(recipes.filter((recipe) => !schema.validate(JSON.parse(recipe)).valid)).toEqual([]);
  });

  test.for(Object.entries(JSON.parse(recorded("settings.json"))))(
    "%s: the checkpoint's keys and tokenizer.json are the same",
    async ([name, trained]) => {
      const { endpoint, close } = await serveBucket(CORPUS);
      onTestFinished(close);
      useS3(endpoint);
      expect(await cases[name](scratchFolder())).toEqual(trained);
    },
  );

  test.for(["a.counts", "a.counts.tsv", "parts"])(
    "its %s still trains the tokenizer that its corpus did",
    async (name) => {
      const input = join(FIXTURES, release, "stored", name);
      const { tokenizer } = await trainCorpus([input], { eosToken: "</s>", vocabSize: 300 });
      expect(tokenizer.toFiles()["tokenizer.json"]).toBe(recorded("stored/out/tokenizer.json"));
    },
  );
});
