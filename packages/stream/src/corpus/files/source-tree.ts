// In a tree of source code, a file that is one JSON object holds settings, and is source code too.

import { JSON_LINES_NAME } from "./file-kinds.ts";
import { annotate, type FoundFile } from "./find-files.ts";

const SOURCE_NAME =
  /\.([ch]|cc|[ch]pp|cs|css|dart|go|html|java|[cm]?[jt]sx?|kt|lua|php|py|rb|rs|scala|svelte|swift|vue)$/i;
/** A larger object may be a dataset that was published with its scripts. */
const MAX_SETTINGS_BYTES = 1024 * 1024;

/** Tells whether at least a quarter of some files are source code. */
export class SourceCensus {
  #files = 0;
  #sources = 0;

  add(location: string): void {
    this.#files++;
    if (SOURCE_NAME.test(location)) this.#sources++;
  }

  get isSourceTree(): boolean {
    return 4 * this.#sources >= this.#files;
  }
}

export function isSourceTree(files: FoundFile[]): boolean {
  const census = new SourceCensus();
  for (const { location } of files) census.add(location);
  return census.isSourceTree;
}

export function markSourceTree(files: FoundFile[]): FoundFile[] {
  if (!isSourceTree(files)) return files;
  return annotate(files, () => ({ isInSourceTree: true }));
}

/** Whether a file of such a tree that could not be read as records is to be read as text. */
export function holdsSettings(file: Pick<FoundFile, "location" | "size">, head: Buffer): boolean {
  const start = head.toString();
  const hasSeveralRecords = JSON_LINES_NAME.test(file.location) || /\}\s*\n\{/.test(start);
  // Settings may have comments, which JSON has not.
  const isObject = /^\s*(\{|\/[/*])/.test(start) && !hasSeveralRecords;
  return isObject && file.size <= MAX_SETTINGS_BYTES;
}
