import { PairmillError } from "@pairmill/core";
import { oneOf } from "@pairmill/core/internal";
import { FORMAT_NAMES, type FormatName } from "../formats/formats.ts";

/** How files become documents. */
export interface ReadOptions {
  /** The format of every input; `counts` means word counts. Default: detected for each file. */
  format?: FormatName | "counts";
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
   * be `replace`d by U+FFFD. Default: `fail`.
   */
  onError?: "fail" | "skip" | "replace";
}

/** Everything that shapes the documents of a file, checked and complete. Plain JSON. */
export interface ReadSettings {
  format: FormatName | "counts" | null;
  documents: NonNullable<ReadOptions["documents"]>;
  separator: string | null;
  /** The encoding's standard name, so that all its labels make the same job. */
  encoding: string | null;
  onError: NonNullable<ReadOptions["onError"]>;
}

export function readSettings(options: ReadOptions = {}): ReadSettings {
  const { format, documents = "file", separator, encoding, onError = "fail" } = options;
  const formats = [...FORMAT_NAMES, "counts"] as const;
  return {
    format: format === undefined ? null : oneOf("--format", format, formats),
    documents: oneOf("--documents", documents, ["file", "lines", "paragraphs"]),
    separator: separator === undefined ? null : checkedSeparator(separator),
    encoding: encoding === undefined ? null : standardName(encoding),
    onError: oneOf("--on-error", onError, ["fail", "skip", "replace"]),
  };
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
