import { readdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { openCheckpoint } from "../../../checkpoint/dist/index.js";
import { runRecipe } from "../../dist/index.js";
import { searchShares } from "../../src/engine/balance/search.ts";
import { prose } from "../prose.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { succeed } from "./posts.ts";

/** The same made-up language in another script. */
const greek = (text: string): string =>
  text.replace(/[a-x]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0x350));

const TRANSLATED = prose(9, 4000);
const FILES = {
  "en.txt": prose(1, 60_000),
  "el.txt": greek(prose(2, 9000)),
  "code.txt": prose(3, 20_000).toUpperCase(),
  "dev/en.txt": TRANSLATED,
  "dev/el.txt": greek(TRANSLATED),
};

function recipeIn(folder: string, mix: object, last: object = {}) {
  const ids = ["en", "el", "code", "none"];
  const nodes = [
    ...ids.map((id) => ({ id, op: "source", paths: join(folder, `${id}.txt`) })),
    { id: "all", op: "mix", inputs: ids, weights: { none: 0 }, ...mix },
    { id: "out", op: "train", inputs: "all", vocabSize: 600, ...last },
  ];
  return { nodes };
}

const balanceIn = (folder: string) => ({
  balance: { en: join(folder, "dev/en.txt"), el: join(folder, "dev/el.txt") },
});

describe("balance", () => {
  it("evens the costs out, resumes, and reports weights that give the same tokenizer", async () => {
    const folder = scratchFolder(FILES);
    const recipe = recipeIn(folder, balanceIn(folder));
    const checkpoint = await openCheckpoint(join(folder, "saved"));
    const stop = new AbortController();
    const onProgress = ({ message = "" }) => message.startsWith("Round 2") && stop.abort();
    await expect(
      runRecipe(recipe, { checkpoint, onProgress, signal: stop.signal }),
    ).rejects.toThrow();
    const saved = () => readdirSync(join(folder, "saved/merges"), { recursive: true });
    const early = saved();
    expect(early.length).toBeGreaterThanOrEqual(4);

    const notes = [];
    const listen = ({ message }) => notes.push(message);
    const { results, summary } = await succeed(recipe, {
      checkpoint,
      threads: 2,
      onProgress: listen,
    });
    expect(notes).toContainEqual(expect.stringMatching(/^Mixing en × .*%\), el × .*%\), code/));
    // A list that is learned again is saved under a new name.
    expect(saved()).toEqual(expect.arrayContaining(early));
    expect(summary.bytesReused).toBe(summary.bytes);
    const { tokenizer } = results.out;
    const { weights, tokensBefore, tokensAfter } = results.out.summary.balance;
    expect(tokensAfter).toEqual({
      en: tokenizer.count(FILES["dev/en.txt"]),
      el: tokenizer.count(FILES["dev/el.txt"]),
    });
    expect(tokensBefore.el / tokensBefore.en).toBeGreaterThan(1.2);
    expect(tokensAfter.el / tokensAfter.en).toBeCloseTo(1, 1);

    const codeShare = (each) => {
      const bytes = (id) => each[id] * Buffer.byteLength(FILES[`${id}.txt`]);
      return bytes("code") / (bytes("code") + bytes("en") + bytes("el"));
    };
    expect(codeShare(weights)).toBeCloseTo(codeShare({ en: 1, el: 1, code: 1 }), 3);
    const pinned = await succeed(recipeIn(folder, { weights }), { threads: 1 });
    expect(pinned.results.out.tokenizer.toFiles()).toEqual(tokenizer.toFiles());
  });

  it("says that a corpus is too small, and stops raising its weight", async () => {
    const folder = scratchFolder({ ...FILES, "el.txt": greek(prose(2, 100)) });
    const { results } = await succeed(recipeIn(folder, balanceIn(folder)));
    const { warnings, balance } = results.out.summary;
    expect(warnings).toEqual([expect.stringMatching(/^"el" stays \d+% .* corpus is too small/)]);
    expect(balance.tokensAfter.en).toBeLessThan(1.1 * balance.tokensBefore.en);
  });

  it.for([
    [{ balance: { en: "a", fr: "b" } }, {}, 'balance names "fr", which is not one of its inputs'],
    [{ balance: { en: "a", none: "b" } }, {}, 'balance names "none", which weights leaves out'],
    [{ balance: { en: "a" } }, {}, "balance of the mix node"],
    [{ balance: { en: "a", el: "b" } }, { inputs: ["all", "code"] }, "as its only input"],
  ])("refuses %j, taken by %j", async ([mix, last, message]) => {
    await expect(succeed(recipeIn(scratchFolder(FILES), mix, last))).rejects.toThrow(message);
  });
});

describe("the search for shares", () => {
  it("finds the least worst cost of a known curve", async () => {
    const scales = [100, 120, 150];
    const { best, stuck } = await searchShares([0.9, 0.09, 0.01], {
      costs: async (shares) => shares.map((share, i) => scales[i] * share ** -0.15),
      floor: async () => 0,
    });
    // All are equal where each share follows its scale to the power of 1 / 0.15.
    const least = scales.reduce((sum, scale) => sum + scale ** (1 / 0.15), 0) ** 0.15;
    expect(Math.max(...best.costs) / least).toBeLessThan(1.002);
    expect(stuck).toEqual([]);
  });

  it("keeps the first round if no later one is better", async () => {
    const { best } = await searchShares([0.5, 0.5], {
      costs: async (_shares, round) => [100, 110 + round],
      floor: async () => 0,
    });
    expect(best.number).toBe(1);
  });
});
