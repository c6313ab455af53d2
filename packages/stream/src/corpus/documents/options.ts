import {
  type Checked,
  checkOptions,
  invalidOption,
  type Option,
  type OptionTable,
  option,
} from "@pairmill/core/internal";

export const FORMAT_NAMES = [
  "text",
  "parquet",
  "arrow",
  "sqlite",
  "jsonl",
  "json",
  "csv",
  "tsv",
] as const;

/** A format that Pairmill reads. */
export type FormatName = "text" | "jsonl" | "json" | "csv" | "tsv" | "parquet" | "arrow" | "sqlite";

/** How files become documents. */
export interface ReadOptions {
  /** The format of every input; `counts` means word counts. Default: detected for each file. */
  format?: FormatName | "counts";
  /**
   * The field or column that holds a record's text. `a.b` is `b` inside `a`, and `a[].b` is `b` in
   * each element of the list `a`. A record's texts, in the order of the fields and then of the
   * lists, are one document. Default: detected.
   */
  field?: string | readonly string[];
  /** What stands between the texts of one record. Default: two line feeds. */
  fieldSeparator?: string;
  /**
   * Whether a quote at the start of a CSV or TSV cell encloses it, or is text like any other.
   * Default: `rfc4180`, but a TSV file that reads as well either way is refused.
   */
  quoting?: "rfc4180" | "none";
  /**
   * What a document of a text file is. A line keeps its line end. A paragraph ends after a run of
   * blank lines, which hold nothing but spaces, tabs and `\r`, and keeps them. Default: `file`.
   */
  documents?: "file" | "lines" | "paragraphs";
  /** Text that ends a document of a text file, and is dropped. */
  separator?: string;
  /** A label that `TextDecoder` knows. A file's byte-order mark overrules it. Default: UTF-8. */
  encoding?: string;
  /**
   * What bad bytes do: `fail` the run; `skip` their line or record, ending the document there; or
   * be `replace`d by U+FFFD. Both of the last skip a record that cannot be parsed. Default: `fail`.
   */
  onError?: "fail" | "skip" | "replace";
  /** The table or view of a SQLite file. Default: the only one. */
  table?: string;
  /** A read-only SQL query, whose rows are the records of a SQLite file. */
  query?: string;
  /** The subset of a Hugging Face dataset folder, or several. Default: its default or only one. */
  subset?: string | readonly string[];
  /** The split of a Hugging Face dataset folder, or several. Default: `train`; `all` is every one. */
  split?: string | readonly string[];
}

/** One name stays a string, as the keys of older checkpoints have it. */
function names(help: string): Option<string | readonly string[]> {
  const list = option.oneOrMore(help, "NAME");
  return {
    ...list,
    check(given) {
      const all = [...new Set([given].flat())];
      if (all.length === 0 || !all.every((name) => typeof name === "string" && name))
        return undefined;
      return all.length === 1 ? all[0] : all;
    },
  };
}

export const READ_OPTIONS = {
  format: {
    ...option.choice("the format of every input", [...FORMAT_NAMES, "counts"]),
    defaultText: "detected",
  },
  field: {
    ...option.oneOrMore(
      "a field or column that holds a record's text, such as meta.body or messages[].content",
      "PATH",
    ),
    expected: "text that is not blank, or a list of such texts",
    check: fieldNames,
    defaultText: "detected",
  },
  fieldSeparator: {
    ...option.text("what stands between the texts of one record"),
    check: (text: string) => (typeof text === "string" ? text.toWellFormed() : undefined),
    defaultText: "two line feeds",
  },
  quoting: {
    ...option.choice("how the cells of CSV and TSV are quoted", ["rfc4180", "none"], "STYLE"),
    defaultText: "rfc4180",
  },
  documents: {
    ...option.choice("what a document of a text file is", ["file", "lines", "paragraphs"], "UNIT"),
    default: "file",
  },
  separator: {
    ...option.text("text that ends a document of a text file, and is dropped"),
    expected: "the text that stands between documents, such as '<|endoftext|>'",
    check: (text: string) => (typeof text === "string" && text ? text.toWellFormed() : undefined),
  },
  encoding: {
    ...option.text("the inputs' encoding, unless a byte-order mark names one", "LABEL"),
    expected:
      "a label that TextDecoder knows, such as utf-8, utf-16le, windows-1252, shift_jis or gb18030",
    check: standardName,
    defaultText: "utf-8",
  },
  onError: {
    ...option.choice(
      "what to do about bad bytes and records",
      ["fail", "skip", "replace"],
      "ACTION",
    ),
    default: "fail",
  },
  table: option.name("the table of a SQLite file"),
  query: option.name("a SELECT on a SQLite file, in place of a table", "SQL"),
  subset: names("the subset of a Hugging Face dataset"),
  // Unset, it is `train` in a dataset folder and asks nothing of any other input.
  split: { ...names("the split of a Hugging Face dataset, or all"), defaultText: "train" },
} satisfies OptionTable<ReadOptions>;

/** Everything that shapes the documents of a file, checked and complete. Plain JSON. */
export type ReadSettings = Checked<typeof READ_OPTIONS>;

export function readSettings(options: ReadOptions = {}): ReadSettings {
  const settings = checkOptions(READ_OPTIONS, options);
  if (!settings.table || !settings.query) return settings;
  const hint = "name the table in the query";
  throw invalidOption("`table` and `query` cannot be used together", hint, "table");
}

export function fieldSeparatorOf({ fieldSeparator }: Pick<ReadSettings, "fieldSeparator">): string {
  return fieldSeparator ?? "\n\n";
}

/** One name makes the same job, whether or not it is in a list. */
function fieldNames(given: string | readonly string[]): string | readonly string[] | undefined {
  const names = [given].flat();
  if (names.length === 0 || !names.every((name) => typeof name === "string" && name.trim())) {
    return undefined;
  }
  return names.length === 1 ? names[0].toWellFormed() : names.map((name) => name.toWellFormed());
}

/** All the labels of an encoding make the same job. */
function standardName(label: string): string | undefined {
  try {
    return new TextDecoder(label).encoding;
  } catch {
    return undefined;
  }
}
