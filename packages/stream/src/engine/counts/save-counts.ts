import type { TrainSettings } from "@pairmill/core/internal";
import { invalidOption } from "@pairmill/core/internal";
import { storageFor } from "../../storage/storage-for.ts";
import type { LocalRun } from "../run/run.ts";
import { type Counted, openSum } from "./counted.ts";
import { writeCounts } from "./counts-file.ts";
import { type Entry, entriesOf, topEntries } from "./entries.ts";
import { joinInfo } from "./info.ts";
import { tokenUsesOf } from "./token-uses.ts";

const isTsv = (location: string): boolean => /\.tsv$/i.test(location);

export function checkTop(top: number | undefined, output: string): void {
  if (top === undefined || isTsv(output)) return;
  throw invalidOption(
    "`top` leaves words out, so it cannot write a .counts file",
    "name the output NAME.counts.tsv",
    "top",
  );
}

/** The write phase: the sum, as the kind of counts file that the output's name asks for. */
export async function saveCounts(
  counted: Counted,
  output: string,
  { settings, top }: { settings: TrainSettings | null; top: number | undefined },
  run: LocalRun,
): Promise<void> {
  const finish = run.reporter.begin("write");
  if (isTsv(output)) run.reporter.stats.distinctWords = await writeTsv(counted, output, top, run);
  else {
    const { counts } = await openSum(counted, "write", run);
    const info = {
      ...joinInfo(counted.files),
      words: settings?.words ?? null,
      tokens: settings ? tokenUsesOf(settings) : undefined,
    };
    const file = await writeCounts(output, counts, info, { signal: run.signal });
    run.reporter.stats.distinctWords = file.distinctWords;
  }
  finish();
}

async function writeTsv(
  counted: Counted,
  output: string,
  top: number | undefined,
  run: LocalRun,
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
