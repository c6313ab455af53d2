// What `inspect` prints.
import type { CheckpointDescription, CheckpointFit } from "@pairmill/checkpoint";
import { formatBytes, formatCount } from "@pairmill/core";
import type {
  CorpusDescription,
  CountsDescription,
  FileDescription,
  PathDescription,
  TextTotals,
  TokenizerDescription,
} from "@pairmill/stream";
import { amountOf, formatSeconds, listOf } from "./amounts.ts";
import { pipelineRows } from "./pipeline.ts";
import { showSettings } from "./settings.ts";
import { jsonText, shellWord, showPath } from "./text.ts";

/** A label and its value. A row without a value is left out. */
type Row = [label: string, value: string | false];

export function descriptionLines(description: PathDescription): string[] {
  switch (description.kind) {
    case "corpus":
      return corpusLines(description);
    case "counts":
      return countsLines(description);
    case "tokenizer":
      return tokenizerLines(description);
  }
}

export function checkpointLines(
  checkpoint: CheckpointDescription & {
    location: string;
    sizeBytes: number;
    ageSeconds: number;
    fit: CheckpointFit;
  },
  hasFlags: boolean,
): string[] {
  const { location, sizeBytes, ageSeconds, counts, tokenizers, problems, fit } = checkpoint;
  const fitting = [fit.counts && "counts", fit.merges && "merges"].filter(Boolean).join(" and ");
  const settings = hasFlags ? "these settings" : "the default settings";
  return [
    ...block(`Checkpoint ${showPath(location)}`, [
      ["size", formatBytes(sizeBytes)],
      ["last saved", `${formatSeconds(ageSeconds)} ago`],
      ...problems.map((problem): Row => ["problem", problem]),
    ]),
    ...counts.flatMap((job) =>
      block("Counts", [
        ["text", textOf(job)],
        ["inputs", listOf(job.inputs.map(showPath))],
        ["settings", showSettings(job.settings)],
      ]),
    ),
    ...tokenizers.flatMap((saved) =>
      block(saved.isFinished ? "Merges" : "Merges, unfinished", [
        ["learned", `${amountOf(saved.merges, "merge")}, ${amountOf(saved.vocabSize, "token")}`],
        ["saved", saved.savedAt],
        ["settings", showSettings(saved.settings)],
      ]),
    ),
    fit.fits ? `Its ${fitting} fit ${settings}` : `It does not fit ${settings}`,
    ...fit.reasons.map((reason) => `  ${reason}`),
  ];
}

function corpusLines(corpus: CorpusDescription): string[] {
  const { fileCount, storedBytes, files, splits, documents, notes, problems } = corpus;
  const total = (count: number, bytes: number): string =>
    `${amountOf(count, "file")}, ${formatBytes(bytes)}`;
  const hasSeveral = new Set(splits.map(({ dataset }) => dataset)).size > 1;
  const splitRows = splits.map(({ dataset, subset, split, ...size }) => {
    const flags = `${subset === undefined ? "" : `--subset ${shellWord(subset)} `}--split ${shellWord(split)}`;
    return `  ${hasSeveral ? `${showPath(dataset)} ` : ""}${flags}: ${total(size.fileCount, size.storedBytes)}`;
  });
  return [
    ...(fileCount > 0 ? [`Corpus of ${total(fileCount, storedBytes)}`] : []),
    ...(splits.length > 0 ? ["Subsets and splits", ...splitRows] : []),
    ...files.flatMap(fileLines),
    ...(fileCount > files.length ? [`and ${amountOf(fileCount - files.length, "more file")}`] : []),
    ...(documents.length > 0 ? ["First documents"] : []),
    ...documents.map(({ text, isCut }) => `  ${jsonText(text)}${isCut ? "…" : ""}`),
    ...notes,
    ...problems.flatMap(({ message, hint }) => [
      `problem: ${message}`,
      ...(hint ? [`hint: ${hint}`] : []),
    ]),
  ];
}

function fileLines({
  location,
  storedBytes,
  format,
  wrappers,
  field,
  tables,
}: FileDescription): string[] {
  return block(showPath(location), [
    ["format", [format ?? "unknown", ...wrappers.toReversed()].join(" in ")],
    ["size", storedBytes > 0 && formatBytes(storedBytes)],
    ...tables.flatMap(({ name, rows, columns }): Row[] => [
      ["table", name !== undefined && shellWord(name)],
      ["rows", rows !== undefined && formatCount(rows)],
      [
        "columns",
        columns.map((each) => shellWord(each.name) + (each.holdsText ? " (text)" : "")).join(", "),
      ],
    ]),
    ["field", field !== undefined && shellWord(field)],
  ]);
}

function countsLines(counts: CountsDescription): string[] {
  const { location, sizeBytes, settings, inputs, distinctWords, commonest } = counts;
  return block(`Counts file ${showPath(location)}`, [
    ["size", formatBytes(sizeBytes)],
    ["text", textOf(counts)],
    ["distinct", amountOf(distinctWords, "word")],
    ["inputs", listOf(inputs.map(({ path, isWhole }) => (isWhole ? path : `${path} (in part)`)))],
    ["settings", settings ? showSettings(settings) : "not recorded"],
    [
      "commonest",
      listOf(commonest.map(({ word, count }) => `${jsonText(word)} ${formatCount(count)}`)),
    ],
  ]);
}

function tokenizerLines(tokenizer: TokenizerDescription): string[] {
  const summary = block(`Tokenizer ${showPath(tokenizer.location)}`, [
    ["tokens", formatCount(tokenizer.vocabSize)],
    ["merges", formatCount(tokenizer.merges)],
    ["longest", amountOf(tokenizer.longestTokenBytes, "byte")],
    ["settings", showSettings(tokenizer.settings)],
    ["template", tokenizer.hasChatTemplate ? "for chat" : ""],
  ]);
  return [...summary, ...block("Pipeline", pipelineRows(tokenizer.pipeline), 16)];
}

function block(title: string, rows: Row[], labelWidth = 12): string[] {
  return [
    title,
    ...rows.flatMap(([label, value]) => (value ? [`  ${label.padEnd(labelWidth)}${value}`] : [])),
  ];
}

function textOf({ bytes, documents, words }: TextTotals): string {
  const source = documents > 0 ? `${formatBytes(bytes)}, ${amountOf(documents, "document")}, ` : "";
  return source + amountOf(words, "word");
}
