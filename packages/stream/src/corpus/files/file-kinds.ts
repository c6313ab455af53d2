import type { StoredFile } from "../../storage/storage.ts";

// What a file is for, going by its name.

const PACKED = String.raw`\.(gz|zst|zstd|xz|bz2)`;
const RECORDS = new RegExp(
  String.raw`\.(parquet|arrows?|feather|ipc|jsonl?|ndjson|csv|tsv|sqlite3?|db|tar|tgz|zip)$|${PACKED}$`,
  "i",
);
const CARD =
  /(^|[\\/])((readme|licen[cs]e)(\.(md|txt))?|(dataset_infos?|dataset_dict|state)\.json|_SUCCESS|_(common_)?metadata)$/i;
const PROJECT = /(^|[\\/])(config\.json|requirements\.txt|citation(\.\w+)?|dummy_data\.zip)$/i;
const SYSTEM =
  /^((eh)?thumbs\.db|desktop\.ini|\$recycle\.bin|system volume information|__macosx|icon\r|lost\+found|@eadir|~\$.*\.(docx?|xlsx?|pptx?))$|[:\uf03a]zone\.identifier$/i;
const SUPPORT = /\.(md|py|ipynb|sh|ya?ml|toml|png|jpe?g|gif|svg|pdf|bib|cff|md5|sha\d+|lock|log)$/i;

/** What describes a dataset, and is not part of it. */
export function isCardName(location: string): boolean {
  return CARD.test(location);
}

/** What has the extension of data, but belongs to the project around a dataset. */
export function isProjectName(location: string): boolean {
  return PROJECT.test(location);
}

/** A file or folder that an operating system or an office program leaves among the user's. */
export function isSystemName(name: string): boolean {
  return SYSTEM.test(name);
}

export function isArchiveName(location: string): boolean {
  return /\.(tar|tgz|zip)$/i.test(withoutCompressionSuffix(location));
}

/** The scripts, pictures and notes that lie beside the data of a published dataset. */
export function isSupportName(location: string): boolean {
  return SUPPORT.test(location);
}

/** Tells a dataset from a tree of documents or source code, whose READMEs and tests are text. */
export function holdsRecords(files: Iterable<StoredFile>): boolean {
  let [data, records] = [0, 0];
  for (const { location, size } of files) {
    if (size === 0 || isCardName(location) || isProjectName(location)) continue;
    data++;
    if (RECORDS.test(location)) records++;
  }
  return records > 0 && 2 * records >= data;
}

export function holdsOnlyText(files: Iterable<StoredFile>): boolean {
  for (const { location } of files) {
    if (!isCardName(location) && !/\.(txt|text|raw|tokens)$/i.test(location)) return false;
  }
  return true;
}

export const JSON_LINES_NAME: RegExp = /\.(jsonl|ndjson|jsonlines)$/i;

/** The hidden file that may hold a dataset card's settings. */
export const CARD_SETTINGS = ".huggingface.yaml";

/** The first bytes of a counts file, which may lie among a corpus. */
export const COUNTS_MAGIC: Buffer = Buffer.from("\x89PMCNT\r\n", "latin1");

/** `a.jsonl` for `a.jsonl.gz`. */
export function withoutCompressionSuffix(location: string): string {
  return location.replace(/(\.(gz|gzip|zst|zstd|xz|bz2|bzip2))+$/i, "");
}
