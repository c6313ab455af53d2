import { rankCluster } from "@pairmill/distributed";
import { trainCorpus } from "@pairmill/stream";
import { test } from "vitest";
import { CORPUS, expectAllReused } from "../../checkpoint/test/version-1.ts";

test("a cluster's checkpoint of version 1 is reused", () =>
  expectAllReused(async (checkpoint) => {
    const cluster = rankCluster({ rank: 0, worldSize: 1 });
    const options = { pattern: "cl100k", vocabSize: 270, cluster, checkpoint } as const;
    return (await trainCorpus(CORPUS.slice(0, 3), options)).summary;
  }));
