export { type ErrorCode, PairmillError } from "./error.ts";
export type { PatternName } from "./words/patterns.ts";
export type { WordOptions } from "./words/settings.ts";
