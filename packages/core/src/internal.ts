// For the other Pairmill packages, which pin this one's exact version. It is no part of the public
// API, and may change in any release.

export { addCounts, WEIGHT_SCALE } from "./counts/add-counts.ts";
export { BLOCK_BYTES, BlockReader, BlockWriter, type Counts, wordsIn } from "./counts/block.ts";
export { countingBytes } from "./counts/memory.ts";
export {
  type Counter,
  MAX_BATCH_BYTES,
  MAX_COUNTER_BYTES,
  WordCounter,
} from "./counts/word-counter.ts";
export { messageOf, type PackedError, packError, unpackError } from "./error.ts";
export { finishTokenizer } from "./finish/finish.ts";
export { FINISH_OPTIONS } from "./finish/options.ts";
export { templateWarnings } from "./finish/template-warnings.ts";
export { formatBytes, formatCount, formatPercent } from "./format.ts";
export type { Companions } from "./formats/companions.ts";
export { readGpt2 } from "./formats/gpt2.ts";
export { readHuggingFace } from "./formats/hugging-face.ts";
export { patternWithDigits } from "./formats/spellings.ts";
export { foreseenGgufDifferences, ggufVocabulary, inexactGguf } from "./gguf/vocabulary.ts";
export { instantiate } from "./kernel/instantiate.ts";
export { EXTEND_OPTIONS } from "./learn/base.ts";
export { minWordCountToFit } from "./learn/budget.ts";
export { CountHistogram, type Group } from "./learn/histogram.ts";
export { type LearnState, learn } from "./learn/learn.ts";
export { learnFromWords } from "./learn/learn-merges.ts";
export type { Learned } from "./learn/learned.ts";
export type { Goal } from "./learn/learner.ts";
export { LearnerThread, type RemoteThread } from "./learn/learner-thread.ts";
export { LIKE_OPTIONS } from "./learn/like.ts";
export { fragmentCells, type LearningSize, learningBytes, workingBytes } from "./learn/memory.ts";
export { needsReply } from "./learn/messages.ts";
export type { GivesUp, WordStore } from "./learn/passes/learn-in-passes.ts";
export { type Pass, PassCounter } from "./learn/passes/pass-counter.ts";
export { mergeRules, type RuleSettings } from "./learn/rules.ts";
export {
  checkTrainingOptions,
  LEARN_OPTIONS,
  type LearnSettings,
  startSize,
  type TrainingOptions,
  type TrainSettings,
  trainSettings,
} from "./learn/settings.ts";
export {
  bucketsFor,
  checkSameText,
  learnSuperwords,
  type TextSource,
} from "./learn/superwords/learn-superwords.ts";
export { beforeSuperwords } from "./learn/superwords/settings.ts";
export {
  TextCounter,
  type TextPass,
  type TextPassSize,
  textPassBytes,
} from "./learn/superwords/text-counter.ts";
export { type Start, Vocabulary } from "./learn/vocabulary.ts";
export { type AuditLists, auditLists, type Usage } from "./metrics/audit.ts";
export {
  type CompressionGain,
  type ExtensionTotals,
  extensionTotals,
  idsInBase,
} from "./metrics/compression-gain.ts";
export { splitsAtMarks } from "./metrics/marks.ts";
export { type CurvePoint, compressionCurve, type Metrics, metricsOf } from "./metrics/metrics.ts";
export { type ListedToken, type TokenLists, tokenLists } from "./metrics/token-lists.ts";
export { WordTally } from "./metrics/word-tally.ts";
export { OffsetList } from "./number-list.ts";
export { invalidOption, invalidValue, wholeNumber } from "./option.ts";
export {
  type Checked,
  checkOptions,
  type Option,
  type OptionTable,
  option,
} from "./option-table.ts";
export { Pacer, threadPacer } from "./pacer.ts";
export { createDocumentCutTest, documentCutContextBytes } from "./pipeline/cuts.ts";
export { describePipeline } from "./pipeline/describe.ts";
export { type Pipeline, storedPipeline } from "./pipeline/pipeline.ts";
export { postProcessingOf } from "./pipeline/post-process.ts";
export { switchesOf } from "./sentencepiece/options.ts";
export { pieceSettings } from "./sentencepiece/settings.ts";
export { cutSettings } from "./tokenizer/cut-settings.ts";
export { learningStart } from "./tokenizer/extend.ts";
export { tokenizerFromLearned } from "./tokenizer/from-learned.ts";
export type { EncodedBatch } from "./tokenizer/kernel.ts";
export type { JsonObject, Model } from "./tokenizer/model.ts";
export { pruneModel } from "./tokenizer/prune.ts";
export { checkSize, essentialIds } from "./tokenizer/subset.ts";
export {
  createByteDecoder,
  droppedBy,
  encodeBatch,
  modelOf,
  tokenizerOf,
} from "./tokenizer/tokenizer.ts";
export { decodeKeepingBytes, encodeKeepingBytes } from "./unicode/kept-bytes.ts";
export { charLength, codePointAt, encodeUtf8, isContinuation } from "./unicode/utf8.ts";
export type { Batch } from "./words/batch.ts";
export { NO_CUTS } from "./words/cuts.ts";
export { Markers } from "./words/markers.ts";
export { ROLES, WORD_OPTIONS, type WordSettings, wordSettings } from "./words/settings.ts";
export { splitNotices } from "./words/split-notices.ts";
