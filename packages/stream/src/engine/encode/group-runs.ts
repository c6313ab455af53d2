// What an evaluation needs to know of a batch, beside its ids.
import type { Tokenizer } from "@pairmill/core";
import type { Batch, EncodedBatch } from "@pairmill/core/internal";
import type { CorpusBatch } from "../../corpus/documents/corpus-batch.ts";
import type { InputFile } from "../../corpus/files/input-file.ts";
import { fieldOf } from "../../corpus/steps/documents.ts";

/** How a corpus is divided into groups: by a field of its records, by file, or not at all. */
export interface Grouping {
  by: string | null;
  byFile: boolean;
  keepsText: boolean;
}

/** Neighbouring documents of one group. */
export interface GroupRun {
  /** Null if the corpus is not divided, or the records lack the field. */
  group: string | null;
  idCount: number;
  /** Whether some ids decode to another text than they came from. */
  changesText: boolean;
  text?: Batch & { open: boolean };
}

export function groupRuns(
  { file, batch, encoded }: { file: InputFile; batch: CorpusBatch; encoded: EncodedBatch },
  { by, byFile, keepsText }: Grouping,
  tokenizer: Tokenizer,
  allowSpecial: boolean,
): GroupRun[] {
  const { bytes, ends, records } = batch;
  const last = ends.length - 1;
  const groupOf = (index: number): string | null =>
    byFile ? file.path : by === null ? null : nameOf(fieldOf(records?.[index], by));
  function isChanged(index: number): boolean {
    const text = bytes.subarray(ends[index - 1] ?? 0, ends[index]);
    // The ids of a part of a document need not decode to that part, so it is encoded on its own.
    const isPart = (index === 0 && batch.continues) || (index === last && batch.open);
    const ids = encoded.ids.subarray(encoded.ends[index - 1] ?? 0, encoded.ends[index]);
    const differs = (ids: Uint32Array): boolean =>
      Buffer.compare(tokenizer.decodeBytes(ids), text) !== 0;
    return differs(ids) && (!isPart || differs(tokenizer.encode(text, { allowSpecial })));
  }

  const runs: GroupRun[] = [];
  for (let first = 0, end = 0; first <= last; first = end) {
    const group = groupOf(first);
    let changesText = false;
    for (; end <= last && groupOf(end) === group; end++) changesText ||= isChanged(end);
    const idCount = encoded.ends[end - 1] - (encoded.ends[first - 1] ?? 0);
    runs.push({
      group,
      idCount,
      changesText,
      ...(keepsText && { text: copyOf(batch, first, end) }),
    });
  }
  return runs;
}

function nameOf(value: unknown): string | null {
  if (value === null || value === undefined || value === "") return null;
  if (value instanceof Date) return value.toJSON();
  return String(value);
}

function copyOf({ bytes, ends, open }: CorpusBatch, first: number, end: number): GroupRun["text"] {
  const start = ends[first - 1] ?? 0;
  return {
    bytes: new Uint8Array(bytes.subarray(start, ends[end - 1])),
    ends: ends.slice(first, end).map((at) => at - start),
    open: open && end === ends.length,
  };
}
