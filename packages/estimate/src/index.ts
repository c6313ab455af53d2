export { earlyWarning } from "./early-warning.ts";
export { type EstimateOptions, estimate } from "./estimate.ts";
export type { MemoryFit } from "./forecast/fit.ts";
export type { Estimate } from "./forecast/forecast.ts";
export type { Interval } from "./forecast/interval.ts";
