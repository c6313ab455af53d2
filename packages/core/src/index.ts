export { type ErrorCode, PairmillError } from "./error.ts";
export type { FinishOptions } from "./finish/options.ts";
export { formatBytes, formatCount } from "./format.ts";
export type { TiktokenOptions } from "./formats/tiktoken.ts";
export type { ExtendOptions } from "./learn/base.ts";
export type { LikeOptions } from "./learn/like.ts";
export type { LearnOptions } from "./learn/settings.ts";
export { escapeControls, quoteBytes } from "./readable.ts";
export type { SentencePieceOptions } from "./sentencepiece/options.ts";
export type { Texts } from "./texts.ts";
export {
  type ChunkOptions,
  chunkText,
  type TextChunk,
  truncateText,
} from "./tokenizer/cut-text.ts";
export { type NewToken, newTokens } from "./tokenizer/new-tokens.ts";
export type { EncodingWithOffsets } from "./tokenizer/offsets.ts";
export {
  type DecodeOptions,
  type EncodeOptions,
  type StreamDecoder,
  Tokenizer,
  type TokenizerFormat,
} from "./tokenizer/tokenizer.ts";
export { type TrainOptions, type TrainProgress, train } from "./train.ts";
export type { PatternName } from "./words/patterns.ts";
export type { Roles, WordOptions } from "./words/settings.ts";
