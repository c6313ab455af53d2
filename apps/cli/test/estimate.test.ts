import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { random, run, runJson, scratchFolder } from "./pairmill.ts";

/** 22 MB of long words that occur once, each beside a common one, so that learning is the cost. */
function corpusOfRareWords(folder: string): void {
  const next = random(1);
  const bytes = Buffer.alloc(22e6);
  for (let at = 0; at < bytes.length; at++) bytes[at] = 97 + 26 * next();
  for (let at = 0; at < bytes.length; at += 100) bytes.write("\nthe ", at);
  writeFileSync(join(folder, "rare.txt"), bytes);
}

test("estimate reports on a command line of train, and writes nothing", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "a.txt"), "one two\ntwo three\n");
  const line = "estimate a.txt --documents lines --pattern whitespace --rank 0 -o out";
  const { stdout, status } = await run(folder, line);
  expect(status).toBe(0);
  expect(stdout).toMatch(
    /^Counted all 18 B\n[\s\S]+Documents +2\nDistinct words +3\n[\s\S]+It fits/,
  );
  expect(readdirSync(folder)).toEqual(["a.txt"]);
});

test("estimate and inspect take the flags of a run that extends and chooses", async () => {
  const folder = scratchFolder();
  writeFileSync(join(folder, "a.txt"), "one two\ntwo three\n".repeat(9));
  await runJson(folder, "train a.txt --vocab-size 258 --no-checkpoint -o small");
  const flags = "--base small --add 2 --documents lines --sample 0.9";
  const { distinctWords } = await runJson(folder, `train a.txt ${flags} -o out`);
  const forecast = await runJson(folder, `estimate a.txt ${flags}`);
  expect(forecast.distinctWords.expected).toBe(distinctWords);
  expect((await run(folder, `inspect .pairmill ${flags}`)).stdout).toMatch(/Its .* fit/);

  await runJson(folder, "train a.txt --vocab-size 258 -o out");
  expect(readdirSync(join(folder, "out"))).not.toContain("new_tokens.json");
});

test("a pipe is counted if it ends within the sample, and refused if not", async () => {
  const folder = scratchFolder();
  const whole = await runJson(folder, "estimate - --pattern whitespace", "one two two");
  expect(whole).toMatchObject({ probedBytes: 11, distinctWords: { low: 2, high: 2 } });
  const endless = await run(folder, "estimate - --probe-size 10kB", "one two ".repeat(1e5));
  expect(endless.stderr).toMatch(/has no size.*\nhint: estimate from files/);
});

test("the forecast, the early warning and the budget agree with real runs", async () => {
  const folder = scratchFolder();
  corpusOfRareWords(folder);
  const flags = "rare.txt --threads 1 --vocab-size 257 --no-checkpoint";
  const { peakMemoryBytes: peak, fit } = await runJson(
    folder,
    `estimate ${flags} --probe-size 500kB`,
  );
  const real = await runJson(folder, `train ${flags} --memory ${fit.neededBytes.high} -o out`);
  expect(real.warnings.join()).not.toContain("not fit");
  expect(real.peakMemoryBytes).toBeGreaterThan(peak.low);
  expect(real.peakMemoryBytes).toBeLessThan(peak.high);
  expect(Math.abs(peak.expected / real.peakMemoryBytes - 1)).toBeLessThan(0.2);

  const budget = fit.neededBytes.low;
  const forecast = await runJson(folder, `estimate ${flags} --probe-size 500kB --memory ${budget}`);
  const tight = await runJson(folder, `train ${flags} --memory ${budget} -o out`);
  expect(tight.warnings.join()).toContain("will probably not fit, so learning will make passes");
  expect(forecast.fit.leastBytes.low).toBeLessThan(budget);
  expect(tight.passes).toBeGreaterThanOrEqual(forecast.passes.low);
  expect(tight.passes).toBeLessThanOrEqual(forecast.passes.high);
  // How far the peak stays under a tight budget depends on when garbage is collected.
  expect(tight.peakMemoryBytes).toBeLessThanOrEqual(forecast.peakMemoryBytes.high);
  expect(tight.peakMemoryBytes).toBeLessThan(budget);
  const fewer = await runJson(
    folder,
    `train ${flags} --memory ${budget} --min-word-count 2 -o out`,
  );
  expect(fewer.warnings.join()).not.toContain("not fit");
  expect(fewer.peakMemoryBytes).toBeLessThan(budget);
});
