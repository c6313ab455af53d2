import { invalidValue } from "@pairmill/core/internal";

const ISO =
  /^(\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?)?)?$/i;
const EPOCH = /^-?\d+(\.\d+)?$/;

/** Milliseconds since 1970, or NaN. A time with no zone is in UTC, wherever this runs. */
export function timeOf(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  if (typeof value === "number" || typeof value === "bigint") return fromEpoch(value);
  if (typeof value !== "string") return Number.NaN;
  const text = value.trim();
  if (!EPOCH.test(text)) return fromIso(text);
  return fromEpoch(text.includes(".") ? Number(text) : BigInt(text));
}

/** Its size tells the unit: seconds, milli-, micro- or nanoseconds. Four digits are a year. */
function fromEpoch(value: number | bigint): number {
  const number = Number(value);
  const size = Math.abs(number);
  if (!Number.isFinite(size)) return Number.NaN;
  if (Number.isInteger(number) && number >= 1000 && number <= 9999) return Date.UTC(number);
  if (size < 1e11) return Math.round(number * 1000);
  const unit = size < 1e14 ? 1 : size < 1e17 ? 1e3 : 1e6;
  return typeof value === "bigint" ? Number(value / BigInt(unit)) : Math.floor(value / unit);
}

/** `Date.parse` would take the machine's zone, and let 31 February through. */
function fromIso(text: string): number {
  const match = ISO.exec(text);
  if (!match) return Number.NaN;
  const part = (index: number): number => Number(match[index] ?? 0);
  const day = Number(match[3] ?? 1);
  const date = new Date(0);
  date.setUTCFullYear(part(1), part(2) - 1, day);
  if (date.getUTCMonth() !== part(2) - 1 || part(4) > 24 || part(5) > 59 || part(6) > 60) {
    return Number.NaN;
  }
  const zoneMinutes = (match[8] === "-" ? -1 : 1) * (60 * part(9) + part(10));
  const ms = Number((match[7] ?? "").padEnd(3, "0").slice(0, 3));
  return date.setUTCHours(part(4), part(5) - zoneMinutes, part(6), ms);
}

export function timeBound(
  option: string,
  value: string | number | Date | undefined,
): number | null {
  if (value === undefined) return null;
  const time = timeOf(value);
  if (!Number.isNaN(time)) return time;
  throw invalidValue(
    option,
    String(value),
    "give an ISO date or time, such as 2024-03-01 or 2024-03-01T12:00:00+01:00, or an epoch number",
  );
}
