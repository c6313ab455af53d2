export type {
  CompressionGain,
  CurvePoint,
  ListedToken,
  Metrics,
  TokenLists,
} from "@pairmill/core/internal";
export {
  type CountCorpusOptions,
  countCorpus,
  type MergeCountsOptions,
  mergeCounts,
} from "./count-corpus.ts";
export type { Dtype } from "./encode/id-writer.ts";
export { type EvaluateOptions, evaluate } from "./evaluate/evaluate.ts";
export type {
  CorpusResult,
  EvaluatedCorpus,
  EvaluatedTokenizer,
  Evaluation,
} from "./evaluate/evaluation.ts";
export { evaluationTable } from "./evaluate/table.ts";
export type { FormatName } from "./formats/formats.ts";
export type { CorpusDescription } from "./inspect/describe-corpus.ts";
export type { CountsDescription } from "./inspect/describe-counts.ts";
export type { FileDescription } from "./inspect/describe-file.ts";
export type { TokenizerDescription } from "./inspect/describe-tokenizer.ts";
export { type InspectPathOptions, inspectPath, type PathDescription } from "./inspect-path.ts";
export type { ReadOptions } from "./read/options.ts";
export { type PlacedDocument, type ReadDocumentsOptions, readDocuments } from "./read-documents.ts";
export type { CountNode } from "./recipe/operators/count.ts";
export type { EvalNode } from "./recipe/operators/eval.ts";
export type { ExportNode } from "./recipe/operators/export.ts";
export type { FilterNode } from "./recipe/operators/filter.ts";
export type { FlatMapNode } from "./recipe/operators/flat-map.ts";
export type { MapNode } from "./recipe/operators/map.ts";
export type { MapCountsNode } from "./recipe/operators/map-counts.ts";
export type { MixNode } from "./recipe/operators/mix.ts";
export type { ModuleNode } from "./recipe/operators/module.ts";
export type { SampleNode } from "./recipe/operators/sample.ts";
export type { SourceNode } from "./recipe/operators/source.ts";
export type { TrainNode } from "./recipe/operators/train.ts";
export type { WriteNode } from "./recipe/operators/write.ts";
export type { RecipeNode } from "./recipe/operators.ts";
export type {
  NodeBase,
  NodeResult,
  Recipe,
  RecipeResult,
  RecipeSettings,
} from "./recipe/recipe.ts";
export type { UserCode } from "./recipe/user-code.ts";
export type { Checkpoint } from "./run/checkpoint.ts";
export type { Cluster } from "./run/cluster.ts";
export type { Phase, RunEvent, RunSummary } from "./run/events.ts";
export type { Guard } from "./run/guard.ts";
export type { LocalRunOptions, RunOptions } from "./run/options.ts";
export type { TextTotals } from "./run/totals.ts";
export { planRecipe, type RecipePlan, runRecipe } from "./run-recipe.ts";
export type { ChooseOptions } from "./steps/options.ts";
export type { CorpusDocument, DocumentResult } from "./steps/user-step.ts";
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
export {
  type TrainCorpusOptions,
  type TrainResult,
  trainCorpus,
  trainEach,
} from "./train-corpus.ts";
