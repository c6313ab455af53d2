export type { FormatName } from "./formats/formats.ts";
export type { ReadOptions } from "./read/options.ts";
export type { Checkpoint } from "./run/checkpoint.ts";
export type { Phase, RunEvent, RunSummary, TextTotals } from "./run/events.ts";
export type { RunOptions } from "./run/options.ts";
