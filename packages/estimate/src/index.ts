export { earlyWarning } from "./early-warning.ts";
export { estimate } from "./estimate.ts";
export type { MemoryFit } from "./forecast/fit.ts";
export type { Estimate } from "./forecast/forecast.ts";
export type { Interval } from "./forecast/interval.ts";
export type { EstimateOptions } from "./options.ts";
