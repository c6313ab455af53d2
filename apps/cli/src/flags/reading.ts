import type { ReadOptions } from "@pairmill/stream";
import type { FlagGroup } from "./flag.ts";
import { choice, text, type Value } from "./values.ts";

export const CORPUS_OPERAND = { "<INPUT...>": "files, folders, globs, or - for stdin" };

export const READING: FlagGroup<ReadOptions> = {
  title: "Reading",
  flags: {
    format: {
      name: "--format",
      value: text("NAME") as Value<NonNullable<ReadOptions["format"]>>,
      help: "the format of every input, such as text, jsonl, csv or counts",
      default: "detected",
    },
    field: {
      name: "--field",
      value: text("PATH"),
      help: "the field or column of a record that holds its text, such as meta.body",
      default: "detected",
    },
    documents: {
      name: "--documents",
      value: choice("UNIT", ["file", "lines", "paragraphs"]),
      help: "what a document of a text file is",
      default: "file",
    },
    separator: {
      name: "--separator",
      value: text("TEXT"),
      help: "text that ends a document of a text file, and is dropped",
    },
    encoding: {
      name: "--encoding",
      value: text("LABEL"),
      help: "the inputs' encoding, unless a byte-order mark names one",
      default: "utf-8",
    },
    onError: {
      name: "--on-error",
      value: choice("ACTION", ["fail", "skip", "replace"]),
      help: "what to do about bad bytes and records",
      default: "fail",
    },
    table: { name: "--table", value: text("NAME"), help: "the table of a SQLite file" },
    query: {
      name: "--query",
      value: text("SQL"),
      help: "a SELECT on a SQLite file, in place of a table",
    },
    subset: { name: "--subset", value: text("NAME"), help: "the subset of a Hugging Face dataset" },
    split: {
      name: "--split",
      value: text("NAME"),
      help: "the split of a Hugging Face dataset",
      default: "train",
    },
  },
};
