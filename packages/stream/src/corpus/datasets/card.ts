import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { showLocation } from "../../storage/location.ts";
import type { StoredFile } from "../../storage/storage.ts";
import { copyBytes } from "../bytes/stored-bytes.ts";
import { isObject } from "../documents/record-values.ts";

/** An entry under `configs:` in a dataset's README. */
export interface Config {
  name: string;
  isDefault: boolean;
  /** Where its patterns start, below the dataset's folder. */
  folder: string;
  /** The patterns of each split. Without them, the names of the files tell the splits. */
  splits: Map<string, string[]> | undefined;
}

/** The largest cards, with thousands of configs, are a few megabytes. */
const MAX_CARD_BYTES = 16 * 1024 * 1024;
const FRONT_MATTER = /^\s*---[ \t]*\r?\n(.*?)\r?\n---[ \t]*(?:\r?\n|$)/s;
const CARD_KEY =
  /^(configs|dataset_info|license|pretty_name|task_categories|size_categories|annotations_creators):/m;

/** The configs of a dataset card, which may be none. Undefined for any other README. */
export async function readCard(file: StoredFile): Promise<Config[] | undefined> {
  const bytes = await copyBytes(file, 0, MAX_CARD_BYTES);
  const text = new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes);
  const header = FRONT_MATTER.exec(text)?.[1];
  if (header === undefined || !CARD_KEY.test(header)) return undefined;
  // The rest of the header can be long, and a fault in it is none of our business.
  const section = /^configs:.*(?:\r?\n(?:[ \t#-].*)?$)*/m.exec(header)?.[0];
  if (section === undefined) return [];
  try {
    const { parse } = await import("yaml");
    // As text, so that the subset `no` or `20231101.10` keeps its name.
    const { configs } = parse(section, { schema: "failsafe", logLevel: "error" });
    return listOf(configs).filter(isObject).map(configOf);
  } catch (cause) {
    const problem = messageOf(cause)
      .split("\n")[0]
      .replace(/ at line.*|\p{Cc}/gu, "");
    const message = `${showLocation(file.location)}: cannot read its configs (${problem})`;
    throw new PairmillError("INVALID_RECORD", message, {
      hint: "fix the card, or name the data files with a glob",
      cause,
    });
  }
}

function configOf(entry: Record<string, unknown>): Config {
  const { config_name: name = "default", data_dir: folder = "", data_files: files } = entry;
  const isDefault = /^(true|yes)$/i.test(String(entry.default));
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
    isDefault,
    folder: textOf(folder),
    splits: files ? splits : undefined,
  };
}

function listOf(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [value];
}

function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  throw new Error("a name or a path is not text");
}
