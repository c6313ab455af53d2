// Counts files that a user names as inputs.

import { PairmillError } from "@pairmill/core";
import type { Counts } from "@pairmill/core/internal";
import { noTotals } from "../../corpus/documents/totals.ts";
import { COUNTS_MAGIC } from "../../corpus/files/file-kinds.ts";
import { type InputFile, isPipe } from "../../corpus/files/input-file.ts";
import { showLocation } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { type Counted, meter, openSum } from "./counted.ts";
import { openCounts } from "./counts-file.ts";
import type { CountsFile } from "./info.ts";
import { writeTemporary } from "./write-temporary.ts";

export interface GivenCounts {
  /** In our own format, opened. */
  binary: CountsFile[];
  tsv: InputFile[];
}

export async function openGiven(inputs: readonly InputFile[]): Promise<GivenCounts> {
  const given: GivenCounts = { binary: [], tsv: [] };
  for (const input of inputs) {
    if (isPipe(input)) {
      throw new PairmillError(
        "UNSUPPORTED",
        `counts cannot be read from ${showLocation(input.location)}`,
        { hint: "save them to a file, and name that" },
      );
    }
    if (await isBinary(input)) given.binary.push(await openCounts(input));
    else given.tsv.push(input);
  }
  return given;
}

async function isBinary({ location }: InputFile): Promise<boolean> {
  // No UTF-8 starts with the magic's first byte.
  for await (const head of storageFor(location).get(location, 0, 1))
    return head[0] === COUNTS_MAGIC[0];
  return false;
}

/** Sorts the word-tab-count files into temporary counts files. */
export async function loadGiven({ binary, tsv }: GivenCounts, run: LocalRun): Promise<Counted> {
  const files = [...binary];
  for (const { location, size } of tsv) {
    const { parseTsv } = await import("./counts-tsv.ts");
    const onRead = meter("count", size, run);
    async function* chunks(): AsyncGenerator<Uint8Array> {
      for await (const chunk of storageFor(location).get(location)) {
        onRead(chunk.length);
        yield chunk;
      }
    }
    const note = (message: string): void => run.reporter.say("note", message);
    for await (const { counts, words } of parseTsv(location, chunks(), note)) {
      const info = { words: null, covers: [], totals: { ...noTotals(), words } };
      files.push(await writeTemporary(counts, info, run));
    }
  }
  return {
    files,
    bytesReused: 0,
    key: keyOf([
      binary.map(({ location: _, ...content }) => content),
      tsv.map(({ location, size, version }) => [location, size, version]),
    ]),
    family: keyOf([...binary, ...tsv].map((file) => file.location)),
  };
}

/** The given files, and their sum as one sorted stream. */
export async function sumGiven(
  given: GivenCounts,
  run: LocalRun,
): Promise<{ files: CountsFile[]; counts: Counts }> {
  const counted = await loadGiven(given, run);
  return { files: counted.files, counts: (await openSum(counted, "load", run)).counts };
}
