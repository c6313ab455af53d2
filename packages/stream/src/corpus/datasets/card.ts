import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import { isObject } from "../documents/record-values.ts";
import { CARD_SETTINGS } from "../files/file-kinds.ts";
import type { FoundFile } from "../files/find-files.ts";
import type { Declared } from "../files/input-file.ts";
import { readMetadata, type Tree } from "./tree.ts";

/** An entry under `configs:` in a dataset's card. */
export interface Config {
  name: string;
  isDefault: boolean;
  /** Where its patterns start, below the dataset's folder. */
  folder: string;
  /** The patterns of each split. Without them, the names of the files tell the splits. */
  splits: Map<string, string[]> | undefined;
  declared: Declared | undefined;
  /** Its parameters that change what `datasets` reads, and that are not followed here. */
  ignored: string[];
}

const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;
const CARD_KEY =
  /^["']?(configs|dataset_info|license|pretty_name|language|tags|viewer|multilinguality|source_datasets|task_ids|(task|size)_categories|(annotations|language)_creators)["']?:/m;
const CONFIGS = /^["']?configs["']?:.*(?:\r?\n(?:[ \t#\]-].*)?$)*/m;
const ALIAS = /[\s[,]\*[\w-]/;
const IGNORED =
  /^(header|skiprows|skipfooter|nrows|comment|quotechar|quoting|escapechar|encoding|sample_by|filters)$/;

/** The configs of a folder's card, which may be none. Undefined if it has no card. */
export async function readCard(tree: Tree): Promise<Config[] | undefined> {
  const [settings, readme] = [tree.get(CARD_SETTINGS), tree.get("README.md")];
  const overruling = settings && (await configsIn(await readMetadata(settings), settings));
  if (overruling?.length) return overruling;
  const header = readme && (await cardHeader(readme));
  return readme && header ? configsIn(header, readme) : overruling;
}

/** The YAML at the top of a dataset's README. Undefined for any other README. */
export async function cardHeader(readme: FoundFile): Promise<string | undefined> {
  const header = FRONT_MATTER.exec(await readMetadata(readme))?.[1];
  return header !== undefined && CARD_KEY.test(header) ? header : undefined;
}

async function configsIn(yaml: string, { location }: FoundFile): Promise<Config[]> {
  const section = CONFIGS.exec(yaml)?.[0];
  if (section === undefined) return [];
  try {
    const { parse } = await import("yaml");
    // The rest can be long or faulty, so it is parsed only if an alias may lead there.
    const { configs } = parse(ALIAS.test(section) ? yaml : section, {
      // As text, so that the subset `no` or `20231101.10` keeps its name.
      schema: "failsafe",
      merge: true,
      uniqueKeys: false,
      maxAliasCount: 100_000,
      logLevel: "error",
    });
    return listOf(configs).filter(isObject).map(configOf);
  } catch (cause) {
    const problem = messageOf(cause)
      .split("\n")[0]
      .replace(/ at line.*|\p{Cc}/gu, "");
    const message = `${showLocation(location)}: cannot read its configs (${problem})`;
    throw new PairmillError("INVALID_RECORD", message, {
      hint: "fix the card, or name the data files with a glob",
      cause,
    });
  }
}

function configOf(given: Record<string, unknown>): Config {
  const entry = Object.fromEntries(Object.entries(given).filter(([, value]) => !isNull(value)));
  const { config_name: name = "default", data_dir: folder = "", data_files: files } = entry;
  const splits = new Map<string, string[]>();
  const add = (split: unknown, patterns: unknown): void => {
    const texts = listOf(patterns).map(textOf);
    splits.set(textOf(split), [...(splits.get(textOf(split)) ?? []), ...texts]);
  };
  for (const item of listOf(files ?? [])) {
    if (!isObject(item)) add("train", item);
    else if ("path" in item) add(item.split ?? "train", item.path);
    else for (const [split, patterns] of Object.entries(item)) add(split, patterns);
  }
  return {
    name: textOf(name),
    isDefault: /^(true|yes)$/i.test(String(entry.default)),
    folder: textOf(folder),
    splits: files ? splits : undefined,
    declared: declaredIn(entry),
    ignored: Object.keys(entry).filter((key) => IGNORED.test(key)),
  };
}

function declaredIn(entry: Record<string, unknown>): Declared | undefined {
  const { names, column_names: columns = names, sep, delimiter = sep, field } = entry;
  const declared: Declared = {};
  if (columns !== undefined) declared.columnNames = listOf(columns).map(textOf);
  // pandas takes a backslash and a t for a tab too.
  if (delimiter !== undefined) declared.delimiter = textOf(delimiter).replace("\\t", "\t");
  if (field !== undefined) declared.recordsAt = textOf(field);
  return Object.keys(declared).length > 0 ? declared : undefined;
}

const isNull = (value: unknown): boolean => [null, "", "~", "null"].includes(value as string);

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  throw new Error("a name or a path is not text");
}
