export { earlyWarning, remedies } from "./early-warning.ts";
export { type EstimateOptions, estimate } from "./estimate.ts";
export type { Fit } from "./forecast/fit.ts";
export type { Estimate } from "./forecast/forecast.ts";
export type { Interval } from "./forecast/interval.ts";
