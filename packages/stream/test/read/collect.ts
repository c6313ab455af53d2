import { wordSettings } from "@pairmill/core/internal";
import type { ReadNeeds } from "../../src/corpus/documents/corpus-batch.ts";
import { type ReadOptions, readSettings } from "../../src/corpus/documents/options.ts";
import type { InputFile } from "../../src/corpus/files/input-file.ts";
import { END, type Range } from "../../src/corpus/files/ranges.ts";
import { planCorpus } from "../../src/corpus/plan/plan-corpus.ts";
import { readRanges } from "../../src/corpus/read/read-ranges.ts";

const NEEDS: ReadNeeds = {
  cutFor: wordSettings({}),
  places: false,
  fields: [],
  chunkBytes: 1 << 16,
  bufferBytes: 1 << 24,
};

const strictUtf8 = new TextDecoder("utf-8", { fatal: true, ignoreBOM: true });

/** A plan, with its lists as arrays. */
export async function unpackedPlan(...call: Parameters<typeof planCorpus>) {
  const plan = await planCorpus(...call);
  return { ...plan, files: [...plan.files], shards: [...plan.shards] };
}

export async function planFile(path: string, options: ReadOptions = {}): Promise<InputFile> {
  return (await planCorpus([path], readSettings(options))).files.get(0);
}

/** Batches that own their data, with `texts` in place of bytes and ends. */
export async function collect(
  file: InputFile,
  options: ReadOptions = {},
  needs: Partial<ReadNeeds> = {},
  ranges: Range[] = [[0, END]],
) {
  const batches = [];
  const all = readRanges(file, ranges, readSettings(options), { ...NEEDS, ...needs });
  for await (const { bytes, ends, places, ...rest } of all) {
    if ((ends.at(-1) ?? 0) !== bytes.length) throw new Error("bytes lie beyond the last document");
    const texts = [...ends].map((end, i) => strictUtf8.decode(bytes.subarray(ends[i - 1], end)));
    batches.push({ ...rest, texts, places: [...(places ?? [])] });
  }
  return batches;
}

/** The batches of the first file of an input, from start to end. */
export async function read(
  path: string,
  options: ReadOptions = {},
  needs: Partial<ReadNeeds> = {},
) {
  return collect(await planFile(path, options), options, needs);
}

/** The documents, with those that were cut joined up again. */
export function documentsOf(batches: { texts: string[]; open: boolean }[]): string[] {
  const documents = [""];
  for (const { texts, open } of batches) {
    texts.forEach((text, i) => {
      documents[documents.length - 1] += text;
      if (!open || i < texts.length - 1) documents.push("");
    });
  }
  if (documents.pop() !== "") throw new Error("the last document was never finished");
  return documents;
}
