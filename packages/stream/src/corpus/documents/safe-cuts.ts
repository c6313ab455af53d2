import { createDocumentCutTest, NO_CUTS, type WordSettings } from "@pairmill/core/internal";

/** Whether a document may be cut at `position` without changing its words. */
export type CutTest = (bytes: Uint8Array, position: number) => boolean;

let last: { key: string; test: CutTest } | undefined;

/** Null if documents must stay whole. Making a test costs more than reading a small file. */
export function cutTestFor(words: WordSettings | null): CutTest | null {
  if (words === null) return null;
  const key = JSON.stringify(words);
  if (last?.key !== key) last = { key, test: createDocumentCutTest(words) };
  return last.test === NO_CUTS ? null : last.test;
}
