export type { FormatName } from "./formats/formats.ts";
export type { ReadOptions } from "./read/options.ts";
