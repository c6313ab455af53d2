import { invalidValue } from "@pairmill/core/internal";

const ISO =
  /^(\d{4})-(\d\d)(?:-(\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|UTC|([+-])(\d\d)(?::?(\d\d))?)?)?)?$/i;
const EPOCH = /^-?\d+(\.\d+)?$/;
/** ISO's basic form, and the stamps of web archives. As epochs they would be in 1970, or past 2500. */
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:T?(\d\d)(\d\d)(\d\d)(Z|[+-]\d{4})?)?$/;
/** A spreadsheet's count of days, or a year and month with perhaps more: no likely epoch, and no sure date. */
const AMBIGUOUS = /^([2-5]\d{4}(\.\d+)?|(19|20)\d\d(0[1-9]|1[0-2])(\d{6}|\d{11})?)$/;

export const isCompactTime = (text: string): boolean => COMPACT.test(text);

/** Milliseconds since 1970, or NaN. A time with no zone is in UTC, wherever this runs. */
export function timeOf(value: unknown): number {
  if (value instanceof Date) return value.getTime();
  const isNumber = typeof value === "number" || typeof value === "bigint";
  if (!isNumber && typeof value !== "string") return Number.NaN;
  const text = String(value).trim();
  const compact = COMPACT.exec(text);
  if (compact) {
    const [, year, month, day, hour = "00", minute = "00", second = "00", zone = ""] = compact;
    const isLikely = Number(year) >= 1000 && Number(year) < 2200;
    return isLikely
      ? fromIso(`${year}-${month}-${day}T${hour}:${minute}:${second}${zone}`)
      : Number.NaN;
  }
  if (AMBIGUOUS.test(text)) return Number.NaN;
  if (isNumber) return fromEpoch(value);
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
