export {
  type CountCorpusOptions,
  countCorpus,
  type MergeCountsOptions,
  mergeCounts,
} from "./count-corpus.ts";
export type { Dtype } from "./encode/id-writer.ts";
export type { FormatName } from "./formats/formats.ts";
export type { CountsDescription } from "./inspect/describe-counts.ts";
export type { FileDescription } from "./inspect/describe-file.ts";
export {
  type DescribeOptions,
  describePath,
  type PathDescription,
} from "./inspect/describe-path.ts";
export type { TokenizerDescription } from "./inspect/describe-tokenizer.ts";
export {
  type CorpusDescription,
  type InspectOptions,
  inspectCorpus,
} from "./inspect/inspect-corpus.ts";
export type { ReadOptions } from "./read/options.ts";
export { type CorpusDocument, type ReadDocumentsOptions, readDocuments } from "./read-documents.ts";
export type { Checkpoint } from "./run/checkpoint.ts";
export type { Cluster } from "./run/cluster.ts";
export type { Phase, RunEvent, RunSummary, TextTotals } from "./run/events.ts";
export type { Guard } from "./run/guard.ts";
export type { LocalRunOptions, RunOptions } from "./run/options.ts";
export type { ChooseOptions } from "./steps/options.ts";
export type { TokenFiles, TokensDescription } from "./tokenize/token-files.ts";
export {
  type TokenizeCorpusOptions,
  type TokenizeOptions,
  type TokenizeSummary,
  tokenizeCorpus,
} from "./tokenize/tokenize-corpus.ts";
export { decodeFile, encodeFile } from "./tokenizer-files/encode-file.ts";
export { loadTokenizer } from "./tokenizer-files/load-tokenizer.ts";
export { checkTokenizerOutput, saveTokenizer } from "./tokenizer-files/save-tokenizer.ts";
export { type TrainCorpusOptions, type TrainResult, trainCorpus } from "./train-corpus.ts";
