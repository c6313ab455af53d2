// Which files of a dataset are its data. `datasets` reads one format, and knows it by extension.

import { isCardName, isProjectName, withoutCompressionSuffix } from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";

/** The format of each extension, in the order in which `datasets` breaks ties. */
const FORMATS = new Map(
  Object.entries({
    parquet: "parquet",
    arrow: "arrow",
    jsonl: "json",
    json: "json",
    csv: "csv",
    txt: "text",
    tsv: "csv",
    tar: "tar",
    ndjson: "json",
    parq: "parquet",
    arrows: "arrow",
    feather: "arrow",
    ipc: "arrow",
    jsonlines: "json",
    text: "text",
    raw: "text",
    tokens: "text",
    tgz: "tar",
    sqlite: "sqlite",
    sqlite3: "sqlite",
    db: "sqlite",
  }),
);
/** Such as `__pycache__`. */
const SPECIAL_FOLDER = /(^|\/)__[^/]*\//;

export function isDataName(path: string): boolean {
  if (isCardName(path) || isProjectName(path) || SPECIAL_FOLDER.test(path)) return false;
  return FORMATS.has(extensionOf(path)) || hidesFormat(path);
}

/** Those in the format of the commonest extension, and those whose names hide their format. */
export function ofMainFormat(files: FoundFile[]): FoundFile[] {
  const counts = new Map([...FORMATS.keys()].map((extension) => [extension, 0]));
  for (const extension of files.map(({ location }) => extensionOf(location))) {
    const count = counts.get(extension);
    if (count !== undefined) counts.set(extension, count + 1);
  }
  const [commonest] = [...counts].reduce((best, next) => (next[1] > best[1] ? next : best));
  return files.filter((file) => [undefined, FORMATS.get(commonest)].includes(formatOf(file)));
}

/** Whether two data files could be in one format. */
export function isLike(a: FoundFile, b: FoundFile): boolean {
  return formatOf(a) === formatOf(b) || !formatOf(a) || !formatOf(b);
}

function formatOf({ location }: FoundFile): string | undefined {
  return FORMATS.get(extensionOf(location));
}

function hidesFormat(path: string): boolean {
  return extensionOf(path) === "zip" || withoutCompressionSuffix(path) !== path;
}

function extensionOf(path: string): string {
  return /\.(\w+)$/.exec(withoutCompressionSuffix(path))?.[1].toLowerCase() ?? "";
}
