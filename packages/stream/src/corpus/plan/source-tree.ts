// In a tree of source code, a file that is one JSON object holds settings, and is source code too.

import { JSON_LINES_NAME } from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";

const SOURCE_NAME =
  /\.([ch]|cc|[ch]pp|cs|css|dart|go|html|java|[cm]?[jt]sx?|kt|lua|php|py|rb|rs|scala|svelte|swift|vue)$/i;
/** A larger object may be a dataset that was published with its scripts. */
const MAX_SETTINGS_BYTES = 1024 * 1024;

/** Marks the files of a folder or glob, if at least a quarter of them are source code. */
export function markSourceTree(files: FoundFile[]): FoundFile[] {
  const sources = files.filter(({ location }) => SOURCE_NAME.test(location));
  if (4 * sources.length < files.length) return files;
  return files.map((file) => ({ ...file, isInSourceTree: true }));
}

/** Whether a file that could not be read as records is to be read as text. */
export function holdsSettings(file: FoundFile, head: Buffer): boolean {
  const start = head.toString();
  const hasSeveralRecords = JSON_LINES_NAME.test(file.location) || /\}\s*\n\{/.test(start);
  // Settings may have comments, which JSON has not.
  const isObject = /^\s*(\{|\/[/*])/.test(start) && !hasSeveralRecords;
  return file.isInSourceTree === true && isObject && file.size <= MAX_SETTINGS_BYTES;
}
