// Another run on the same checkpoint may remove a counts file between its picking and its use.
import { readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { countCorpus, runRecipe, trainCorpus } from "@pairmill/stream";
import { describe, expect, test } from "vitest";
import { prose } from "../../stream/test/prose.ts";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { openCheckpoint } from "../src/index.ts";

const CALLS = {
  async trainCorpus(corpus, options) {
    const { tokenizer } = await trainCorpus([corpus], { ...options, vocabSize: 300 });
    return tokenizer.toFiles();
  },
  async countCorpus(corpus, options) {
    const output = join(scratchFolder(), "words.counts.tsv");
    await countCorpus([corpus], output, options);
    return readFileSync(output, "utf8");
  },
  // Two tokenizers are learned on threads, so the failure has to keep its reason on the way back.
  async runRecipe(corpus, options) {
    const nodes = [
      { id: "text", op: "source", paths: corpus },
      { id: "a", op: "train", inputs: "text", vocabSize: 300 },
      { id: "b", op: "train", inputs: "text", vocabSize: 300, maxTokenBytes: 3 },
    ];
    const { results, failures } = await runRecipe({ nodes }, options);
    for (const failure of Object.values(failures)) throw failure;
    return [results.a.tokenizer.toFiles(), results.b.tokenizer.toFiles()];
  },
};

/** Options under which the saved counts are removed as each of the first `times` counts ends. */
async function losingCounts(times) {
  const checkpoint = await openCheckpoint(scratchFolder());
  const seen = { counts: 0 };
  const onProgress = ({ type, phase }) => {
    if (type !== "finished" || phase !== "count" || seen.counts++ >= times) return;
    rmSync(join(checkpoint.location, "counts"), { recursive: true });
  };
  return [{ checkpoint, onProgress }, seen];
}

describe("when a counts file vanishes before it is read", () => {
  test.for(Object.keys(CALLS))("%s counts again, to the same result", async (name) => {
    const corpus = scratchFolder({ "a.txt": prose(1, 4000) });
    const [options, seen] = await losingCounts(1);
    expect(await CALLS[name](corpus, options)).toEqual(await CALLS[name](corpus, {}));
    expect(seen.counts).toBe(2);
  });

  test("a run gives up after five attempts", async () => {
    const [options, seen] = await losingCounts(Number.POSITIVE_INFINITY);
    const corpus = scratchFolder({ "a.txt": prose(1, 4000) });
    await expect(CALLS.trainCorpus(corpus, options)).rejects.toMatchObject({
      code: "READ_FAILED",
      message: expect.stringContaining("was removed while it was in use"),
    });
    expect(seen.counts).toBe(5);
  });
});
