import type { WordSettings } from "@pairmill/core/internal";
import { storageFor } from "../../storage/storage-for.ts";
import type { Run } from "../run/run.ts";
import { type Counted, openSum } from "./counted.ts";
import { writeCounts } from "./counts-file.ts";
import { type Entry, entriesOf, topEntries } from "./entries.ts";
import { joinInfo } from "./info.ts";

export const isTsv = (location: string): boolean => /\.tsv$/i.test(location);

/** The write phase: the sum, as the kind of counts file that the output's name asks for. */
export async function saveCounts(
  counted: Counted,
  output: string,
  { words, top }: { words: WordSettings | null; top: number | undefined },
  run: Run,
): Promise<void> {
  const finish = run.begin("write");
  if (isTsv(output)) run.found.distinctWords = await writeTsv(counted, output, top, run);
  else {
    const { counts } = await openSum(counted, "write", run);
    const info = { ...joinInfo(counted.files), words };
    const file = await writeCounts(output, counts, info, { signal: run.signal });
    run.found.distinctWords = file.distinctWords;
  }
  finish();
}

async function writeTsv(
  counted: Counted,
  output: string,
  top: number | undefined,
  run: Run,
): Promise<number> {
  const { formatTsv } = await import("./counts-tsv.ts");
  const { counts } = await openSum(counted, "write", run);
  const groups = top === undefined ? entriesOf(counts) : [(await topEntries(counts, top)).entries];
  let written = 0;
  async function* counting(): AsyncGenerator<Entry[]> {
    for await (const entries of groups) {
      written += entries.length;
      yield entries;
    }
  }
  await storageFor(output).put(output, formatTsv(counting()), { signal: run.signal });
  return written;
}
