import { PairmillError } from "@pairmill/core";
import { invalidValue, oneOf } from "@pairmill/core/internal";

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
  /** The field or column that holds a record's text; `a.b` is `b` inside `a`. Default: detected. */
  field?: string;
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
  /** The subset of a Hugging Face dataset folder. Default: its default or only one. */
  subset?: string;
  /** The split of a Hugging Face dataset folder. Default: `train`. */
  split?: string;
}

/** Everything that shapes the documents of a file, checked and complete. Plain JSON. */
export interface ReadSettings {
  format: FormatName | "counts" | null;
  field: string | null;
  documents: NonNullable<ReadOptions["documents"]>;
  separator: string | null;
  /** The encoding's standard name, so that all its labels make the same job. */
  encoding: string | null;
  onError: NonNullable<ReadOptions["onError"]>;
  table: string | null;
  query: string | null;
  subset: string | null;
  /** Null is `train` in a dataset folder, and asks nothing of any other input. */
  split: string | null;
}

export function readSettings(options: ReadOptions = {}): ReadSettings {
  const { format, documents = "file", separator, encoding, onError = "fail" } = options;
  const formats = [...FORMAT_NAMES, "counts"] as const;
  if (options.table !== undefined && options.query !== undefined) {
    throw new PairmillError("INVALID_OPTION", "`table` and `query` cannot be used together", {
      hint: "name the table in the query",
    });
  }
  return {
    format: format === undefined ? null : oneOf("format", format, formats),
    field: optionalText("field", options.field),
    documents: oneOf("documents", documents, ["file", "lines", "paragraphs"]),
    separator: separator === undefined ? null : checkedSeparator(separator),
    encoding: encoding === undefined ? null : standardName(encoding),
    onError: oneOf("onError", onError, ["fail", "skip", "replace"]),
    table: optionalText("table", options.table),
    query: optionalText("query", options.query),
    subset: optionalText("subset", options.subset),
    split: optionalText("split", options.split),
  };
}

function optionalText(option: string, value: string | undefined): string | null {
  if (value === undefined) return null;
  if (typeof value === "string" && value.trim() !== "") return value.toWellFormed();
  throw invalidValue(option, value, "give it a value, or leave it out");
}

function checkedSeparator(separator: string): string {
  if (typeof separator === "string" && separator !== "") return separator.toWellFormed();
  throw new PairmillError("INVALID_OPTION", `--separator cannot be ${JSON.stringify(separator)}`, {
    hint: "give the text that stands between documents, such as '<|endoftext|>'",
  });
}

function standardName(label: string): string {
  try {
    return new TextDecoder(label).encoding;
  } catch (cause) {
    throw new PairmillError("INVALID_OPTION", `--encoding cannot be ${JSON.stringify(label)}`, {
      hint: "give a label that TextDecoder knows, such as utf-8, utf-16le, windows-1252, shift_jis or gb18030",
      cause,
    });
  }
}
