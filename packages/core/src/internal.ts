// For the other Pairmill packages, which pin this one's exact version. Not a public API.
export { messageOf, type PackedError, packError, unpackError } from "./error.ts";
export { instantiate } from "./kernel/instantiate.ts";
export { oneOf, wholeNumber } from "./option.ts";
export { extendTokenizer, type LearningStart, learningStart } from "./tokenizer/extend.ts";
export { tokenizerFromLearned } from "./tokenizer/from-learned.ts";
export type { EncodedBatch } from "./tokenizer/kernel.ts";
export { encodeBatch } from "./tokenizer/tokenizer.ts";
export { type NormalForm, normalizeBytes, normalizeText } from "./unicode/normalize.ts";
export { decodeUtf8, encodeUtf8 } from "./unicode/utf8.ts";
export type { Batch } from "./words/batch.ts";
export { createCutTest, cutContextBytes } from "./words/cuts.ts";
export { Markers } from "./words/markers.ts";
export { type Roles, rolesOf, type WordSettings, wordSettings } from "./words/settings.ts";
