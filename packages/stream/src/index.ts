export type {
  AuditLists,
  CompressionGain,
  CurvePoint,
  ListedToken,
  Metrics,
  TokenLists,
} from "@pairmill/core/internal";
export type { FormatName, ReadOptions } from "./corpus/documents/options.ts";
export type { TextTotals } from "./corpus/documents/totals.ts";
export type { ChooseOptions } from "./corpus/steps/options.ts";
export type { CorpusDocument, DocumentResult } from "./corpus/steps/user-step.ts";
export {
  type CountCorpusOptions,
  countCorpus,
  type MergeCountsOptions,
  mergeCounts,
} from "./count-corpus.ts";
export { audit } from "./engine/audit/audit.ts";
export type { Audit } from "./engine/audit/findings.ts";
export type { AuditOptions } from "./engine/audit/options.ts";
export type { Cluster } from "./engine/count/cluster.ts";
export type { Guard } from "./engine/count/guard.ts";
export type { Dtype } from "./engine/encode/id-writer.ts";
export { evaluate } from "./engine/evaluate/evaluate.ts";
export type {
  CorpusResult,
  EvaluatedCorpus,
  EvaluatedTokenizer,
  Evaluation,
  Parity,
} from "./engine/evaluate/evaluation.ts";
export type { CompareOptions, EvaluateOptions } from "./engine/evaluate/options.ts";
export { evaluationTable } from "./engine/evaluate/table.ts";
export type { PruneOptions } from "./engine/prune/options.ts";
export { type PruneResult, prune } from "./engine/prune/prune.ts";
export type { Checkpoint } from "./engine/run/checkpoint.ts";
export type { HoldoutCompression, Phase, RunEvent, RunSummary } from "./engine/run/events.ts";
export type { LocalRunOptions, RunOptions } from "./engine/run-options.ts";
export type { TokensDescription } from "./engine/tokenize/description.ts";
export type { LayoutName } from "./engine/tokenize/layouts/layouts.ts";
export type { TokenizeOptions } from "./engine/tokenize/options.ts";
export type { TokenFiles } from "./engine/tokenize/token-files.ts";
export {
  type TokenizeCorpusOptions,
  type TokenizeSummary,
  type TokenSet,
  tokenizeCorpus,
} from "./engine/tokenize/tokenize-corpus.ts";
export { decodeFile, encodeFile } from "./engine/tokenizer-files/encode-file.ts";
export { loadChatTemplate } from "./engine/tokenizer-files/load-chat-template.ts";
export { loadTokenizer } from "./engine/tokenizer-files/load-tokenizer.ts";
export type { ExportFormat } from "./engine/tokenizer-files/options.ts";
export { checkTokenizerOutput, saveTokenizer } from "./engine/tokenizer-files/save-tokenizer.ts";
export type { CorpusDescription } from "./inspect/describe-corpus.ts";
export type { CountsDescription } from "./inspect/describe-counts.ts";
export type { FileDescription } from "./inspect/describe-file.ts";
export type { PipelineComponent, TokenizerDescription } from "./inspect/describe-tokenizer.ts";
export { type InspectPathOptions, inspectPath, type PathDescription } from "./inspect-path.ts";
export { type PlacedDocument, type ReadDocumentsOptions, readDocuments } from "./read-documents.ts";
export type { NodeBase, NodeResult, RecipeSettings } from "./recipes/node.ts";
export type { AuditNode } from "./recipes/operators/audit.ts";
export type { CountNode } from "./recipes/operators/count.ts";
export type { EvalNode } from "./recipes/operators/eval.ts";
export type { ExportNode } from "./recipes/operators/export.ts";
export type { FilterNode } from "./recipes/operators/filter.ts";
export type { FlatMapNode } from "./recipes/operators/flat-map.ts";
export type { LoadNode } from "./recipes/operators/load.ts";
export type { MapNode } from "./recipes/operators/map.ts";
export type { MapCountsNode } from "./recipes/operators/map-counts.ts";
export type { MixNode } from "./recipes/operators/mix.ts";
export type { ModuleNode } from "./recipes/operators/module.ts";
export type { PruneNode } from "./recipes/operators/prune.ts";
export type { SampleNode } from "./recipes/operators/sample.ts";
export type { SourceNode } from "./recipes/operators/source.ts";
export type { TrainNode } from "./recipes/operators/train.ts";
export type { WriteNode } from "./recipes/operators/write.ts";
export type { RecipeNode } from "./recipes/operators.ts";
export type { Recipe, RecipeResult } from "./recipes/recipe.ts";
export type { UserCode } from "./recipes/user-code.ts";
export { planRecipe, type RecipePlan, runRecipe } from "./run-recipe.ts";
export {
  type TrainCorpusOptions,
  type TrainResult,
  trainCorpus,
  trainEach,
} from "./train-corpus.ts";
