import { type ErrorCode, PairmillError } from "@pairmill/core";
import { wholeNumber } from "@pairmill/core/internal";
import type { Dataset } from "../corpus/datasets/dataset.ts";
import { type ReadOptions, readSettings } from "../corpus/documents/options.ts";
import type { FoundFile } from "../corpus/files/find-files.ts";
import { storedBytesOf } from "../corpus/files/input-file.ts";
import { LeftOut } from "../corpus/files/left-out.ts";
import type { Notice } from "../corpus/files/notice.ts";
import { corpusFiles } from "../corpus/plan/corpus-files.ts";
import type { RunOptions } from "../engine/run-options.ts";
import { type FileDescription, lookAt } from "./describe-file.ts";

/** A corpus, from the starts of its first files. */
export interface CorpusDescription {
  kind: "corpus";
  /** How many files are chosen. Those past `maxFiles` are counted without being opened. */
  fileCount: number;
  /** What they take as stored. */
  storedBytes: number;
  /** The first of them. */
  files: FileDescription[];
  /** Every split of every subset that has files in a dataset folder, chosen or not. */
  splits: {
    dataset: string;
    subset?: string;
    split: string;
    fileCount: number;
    storedBytes: number;
  }[];
  /** The first documents. One that `isCut` is longer than its first 300 characters, given here. */
  documents: { location: string; text: string; isCut: boolean }[];
  /** What was chosen, and what was left out. */
  notes: string[];
  /** What would stop a run with the same options. */
  problems: { code: ErrorCode; message: string; hint?: string }[];
}

const SHOWN_CHARACTERS = 300;

export async function describeCorpus(
  input: string,
  options: ReadOptions & { maxFiles?: number; maxDocuments?: number } & Pick<
      RunOptions,
      "tempDir" | "signal"
    >,
): Promise<CorpusDescription> {
  const { signal } = options;
  const settings = readSettings(options);
  const maxFiles = wholeNumber("maxFiles", options.maxFiles ?? 10, 0);
  const maxDocuments = wholeNumber("maxDocuments", options.maxDocuments ?? 3, 0);
  const notes: Notice[] = [];
  const datasets: Dataset[] = [];
  const leftOut = new LeftOut();
  const problems: PairmillError[] = [];
  const found = new Map<string, FoundFile>();
  const search = { exclude: new Set<string>(), leftOut, notes, datasets, signal };
  try {
    const { files } = await corpusFiles(input, true, settings, search);
    for (const file of files) found.set(file.target ?? file.location, file);
  } catch (error) {
    if (!(error instanceof PairmillError && error.code === "UNKNOWN_FIELD")) throw error;
    problems.push(error);
  }

  const files: FileDescription[] = [];
  const documents: CorpusDescription["documents"] = [];
  for (const [key, file] of found) {
    if (files.length === maxFiles) break;
    signal?.throwIfAborted();
    const look = await lookAt(file, settings, maxDocuments - documents.length, options);
    if (typeof look === "string") {
      leftOut.add(file.location, look);
      found.delete(key);
      continue;
    }
    files.push(look.description);
    notes.push(...(look.notes ?? []));
    documents.push(...look.texts.map((text) => ({ location: file.location, ...excerpt(text) })));
    if (look.problem) problems.push(look.problem);
  }
  if (found.size + problems.length === 0)
    problems.push(new PairmillError("EMPTY_INPUT", "no file holds text"));
  return {
    kind: "corpus",
    ...totalOf([...found.values()]),
    files,
    splits: datasets.flatMap(({ location: dataset, subsets }) =>
      subsets.flatMap(({ name: subset, splits }) =>
        [...splits].map(([split, members]) => ({ dataset, subset, split, ...totalOf(members) })),
      ),
    ),
    documents,
    notes: [...notes, ...leftOut.notes()].map(({ message }) => message),
    problems: problems.map(({ code, message, hint }) => ({ code, message, hint })),
  };
}

function totalOf(files: FoundFile[]): { fileCount: number; storedBytes: number } {
  return { fileCount: files.length, storedBytes: storedBytesOf(files) };
}

function excerpt(bytes: Uint8Array): { text: string; isCut: boolean } {
  const characters = [...Buffer.from(bytes).toString()];
  return {
    text: characters.slice(0, SHOWN_CHARACTERS).join(""),
    isCut: characters.length > SHOWN_CHARACTERS,
  };
}
