import { formatCount } from "@pairmill/core";

const MAX_LISTED = 10;

/** `2.4s`, `3m 05s`, `2h 10m` or `3d 04h`. */
export function formatSeconds(seconds: number): string {
  if (seconds < 9.95) return `${seconds.toFixed(1)}s`;
  const whole = Math.round(seconds);
  if (whole < 60) return `${whole}s`;
  if (whole < 3600) return twoUnits(whole, 60, "m", "s");
  if (whole < 86400) return twoUnits(Math.floor(whole / 60), 60, "h", "m");
  return twoUnits(Math.floor(whole / 3600), 24, "d", "h");
}

/** Exact below a million, and then three digits: `32,512`, `3.6M`, `115B`. */
export function formatRoughly(count: number): string {
  if (count < 1e6) return formatCount(count);
  const rounded = Number(count.toPrecision(3));
  const power = Math.min(4, Math.floor(Math.log10(rounded) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))}${"MBT"[power - 2]}`;
}

/** `1 word`, `115M words`. */
export function amountOf(count: number, noun: string): string {
  return `${formatRoughly(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and how many more there are. */
export function listOf(items: string[], between: string = ", "): string {
  const more =
    items.length > MAX_LISTED ? [`and ${formatCount(items.length - MAX_LISTED)} more`] : [];
  return [...items.slice(0, MAX_LISTED), ...more].join(between);
}

function twoUnits(small: number, perLarge: number, largeUnit: string, smallUnit: string): string {
  const rest = String(small % perLarge).padStart(2, "0");
  return `${Math.floor(small / perLarge)}${largeUnit} ${rest}${smallUnit}`;
}
