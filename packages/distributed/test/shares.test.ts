import { readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { planShares, rankShare } from "@pairmill/distributed";
import { countCorpus, mergeCounts, trainCorpus } from "@pairmill/stream";
import { Folder, keyOf } from "@pairmill/stream/internal";
import fc from "fast-check";
import { expect, test } from "vitest";
import { scratchFolder } from "../../stream/test/scratch-folder.ts";
import { RankMonitor } from "../src/ranks/monitor.ts";
import { readReport } from "../src/ranks/report.ts";
import { sharesOf } from "../src/ranks/shares.ts";

test("every shard has one rank, and no rank has a shard more than the average", () => {
  const file = fc.record({
    isWhole: fc.boolean(),
    sizes: fc.array(fc.integer({ min: 1, max: 1000 }), { minLength: 1 }),
  });
  fc.assert(
    fc.property(
      fc.array(file, { minLength: 1 }),
      fc.integer({ min: 1, max: 40 }),
      (given, worldSize) => {
        const files = given.map(({ isWhole }) => ({ length: isWhole ? null : 1 }));
        const shards = given.flatMap(({ isWhole, sizes }, file) =>
          sizes.slice(0, isWhole ? 1 : undefined).map((bytes) => ({ file, bytes })),
        );
        for (const [index, shard] of shards.entries()) shard.index = index;
        const shares = sharesOf({ files, shards }, worldSize);
        const dealt = shares.flatMap((share) => [...share.shards].map(({ index }) => index));
        expect(dealt.sort((a, b) => a - b)).toEqual([...shards.keys()]);
        const sum = (some) => some.reduce((bytes, shard) => bytes + shard.bytes, 0);
        const most = sum(shards) / worldSize + Math.max(...shards.map(({ bytes }) => bytes));
        for (const share of shares) expect(sum(share.shards)).toBeLessThanOrEqual(most + 1e-6);
      },
    ),
  );
});

test("each rank's share is known before any counting", async () => {
  const folder = scratchFolder({ "a.txt": "a ".repeat(300), "b.txt": "b ".repeat(100) });
  expect(await planShares([folder], 2, { shardSize: 100 })).toEqual([
    { rank: 0, files: ["a.txt"], shards: 4, storedBytes: 400, percent: 50 },
    { rank: 1, files: ["a.txt", "b.txt"], shards: 4, storedBytes: 400, percent: 50 },
  ]);
});

const TEXT = "one two two three three three\n".repeat(20);

async function share(text: string, rank: number, worldSize: number, options = {}) {
  const folder = scratchFolder({ "a.txt": text });
  const output = join(folder, `rank-${rank}.counts`);
  await countCorpus([folder], output, {
    shardSize: 256,
    threads: 1,
    cluster: rankShare({ rank, worldSize }),
    ...options,
  });
  return output;
}
const merge = (files: string[], options = {}) =>
  mergeCounts(files, join(scratchFolder(), "sum.counts"), options);

test("a rank with an empty share writes a file too, which is missed if it is left out", async () => {
  const files = await Promise.all(
    [0, 1, 2].map((rank) => share(TEXT, rank, 3, { shardSize: 1000 })),
  );
  expect(await merge(files)).toMatchObject({ bytes: TEXT.length, words: 140 });
  await expect(merge(files.slice(0, 2))).rejects.toThrow("rank 2 of 3 are missing");
});

test.for([
  ["another corpus", () => share(TEXT.replace("one", "uno"), 1, 2)],
  ["other settings", () => share(TEXT, 1, 2, { documents: "lines" })],
  ["another `shardSize`", () => share(TEXT, 1, 2, { shardSize: 100 })],
  ["another world size", () => share(TEXT, 1, 3)],
] as const)("a share with %s is refused, even in a partial sum", async ([difference, second]) => {
  const files = [await share(TEXT, 0, 2), await second()];
  await expect(merge(files, { allowPartial: true })).rejects.toThrow(
    `the second was counted with ${difference}`,
  );
});

test("a rank's share cannot be given twice", async () => {
  const files = await Promise.all([0, 1, 1].map((rank) => share(TEXT, rank, 2)));
  await expect(merge(files)).rejects.toThrow("both cover the same text");
});

test("the whole launches of two corpora add up", async () => {
  const files = await Promise.all(
    [TEXT, "four five\n"].flatMap((text) => [0, 1].map((rank) => share(text, rank, 2))),
  );
  expect(await merge(files)).toMatchObject({ bytes: TEXT.length + 10 });
});

test("a share is not learned from, and is not mixed with counts that every rank would add", async () => {
  const folder = scratchFolder({ "a.txt": TEXT });
  const cluster = rankShare({ rank: 0, worldSize: 2 });
  await expect(trainCorpus([folder], { cluster })).rejects.toThrow("one rank's share");
  const counts = join(folder, "more.counts.tsv");
  writeFileSync(counts, "word\t1\n");
  await expect(
    countCorpus([folder, counts], join(folder, "0.counts"), { cluster }),
  ).rejects.toThrow("every rank would add");
});

const REPORT = fileURLToPath(new URL("fixtures/report.version-1.json", import.meta.url));
const { launch } = JSON.parse(readFileSync(REPORT, "utf8"));

test("a report of version 1 is read", async () => {
  expect(
    await readReport(new Folder(dirname(REPORT)), { location: REPORT, rank: 1 }, launch),
  ).toMatchObject({
    state: "done",
    launch: { worldSize: 2 },
  });
});

test("a report of a later version is named as the reason why its rank is not heard", async () => {
  const checkpoint = scratchFolder({ [`ranks/${keyOf(launch)}-1.json`]: '{"version":2}' });
  const monitor = new RankMonitor(new Folder(checkpoint), launch, 0, new Set());
  await monitor.poll();
  await expect(monitor.check()).rejects.toMatchObject({
    code: "UNSUPPORTED",
    message: expect.stringContaining("rank 1 failed: its report is of version 2"),
  });
});

test("a rank whose last report predates the leader is named with those that never spoke", async () => {
  const counting = { ...JSON.parse(readFileSync(REPORT, "utf8")), state: "counting" };
  const ofThree = { ...launch, worldSize: 3 };
  const checkpoint = scratchFolder({
    [`ranks/${keyOf(ofThree)}-1.json`]: JSON.stringify(counting),
  });
  const monitor = new RankMonitor(new Folder(checkpoint), ofThree, 100, new Set());
  await setTimeout(110);
  await monitor.start();
  await expect(monitor.check()).rejects.toThrow("no heartbeat from ranks 1-2 of 3");
});
