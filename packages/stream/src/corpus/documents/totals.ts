import type { CorpusBatch } from "./corpus-batch.ts";

/** What some text held. */
export interface TextTotals {
  documents: number;
  /** Bytes of text, after decompressing and decoding. */
  bytes: number;
  /** Every occurrence of a word, as the pattern splits the text. */
  words: number;
  /** Records or lines that were dropped: bad ones, and those with no text. */
  skippedDocuments: number;
  /** Documents that a filter, a sample or another step left out. */
  filteredDocuments: number;
  /** Records or lines in which bad bytes were replaced. */
  mendedDocuments: number;
  /** Words over `maxWordBytes`, which were counted in pieces. */
  cutWords: number;
}

export function noTotals(): TextTotals {
  return {
    documents: 0,
    bytes: 0,
    words: 0,
    skippedDocuments: 0,
    filteredDocuments: 0,
    mendedDocuments: 0,
    cutWords: 0,
  };
}

export function sumTotals(parts: readonly { totals: TextTotals }[]): TextTotals {
  const sum = noTotals();
  for (const name of Object.keys(sum) as (keyof TextTotals)[]) {
    for (const { totals } of parts) sum[name] += totals[name] ?? 0;
  }
  return sum;
}

/** Adds all but its words, which are not yet split. */
export function addBatch(totals: TextTotals, batch: CorpusBatch): void {
  totals.documents += batch.ends.length - Number(batch.open);
  totals.bytes += batch.bytes.length;
  totals.skippedDocuments += batch.skipped;
  totals.filteredDocuments += batch.filtered ?? 0;
  totals.mendedDocuments += batch.repaired;
}
