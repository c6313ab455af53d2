const PLAIN = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;
const INFINITE = /^[+-]?inf(inity)?$/i;
const DECIMAL_COMMA = /^[+-]?\d+,\d+(e[+-]?\d+)?$/i;
/** 1,234 is a thousand or little more than one, and a 1.234 beside 1.234,5 is no fraction. */
const GROUPED = /^[+-]?[1-9]\d{0,2}([,.'’\s]\d{3})+([.,]\d+)?$/;
const LONG_INTEGER = /^-?\d{16,}$/;
/** What pandas, R and spreadsheets write for no value. */
const MISSING = /^\s*(#?n\/?a|<na>|-?nan|nat|null|none|\\n|-)?\s*$/i;

/** NaN if it is none. A bigint only where a number would round it, so that each value has one form. */
export function numberOf(value: unknown): number | bigint {
  if (typeof value === "number") return value;
  if (typeof value === "bigint") return Number.isSafeInteger(Number(value)) ? Number(value) : value;
  if (typeof value !== "string") return Number.NaN;
  const text = value.trim();
  if (PLAIN.test(text)) return LONG_INTEGER.test(text) ? numberOf(BigInt(text)) : Number(text);
  if (hasDecimalComma(text)) return Number(text.replace(",", "."));
  return INFINITE.test(text) ? (text.startsWith("-") ? -Infinity : Infinity) : Number.NaN;
}

export function hasDecimalComma(text: string): boolean {
  return DECIMAL_COMMA.test(text) && !GROUPED.test(text);
}

export function isGrouped(text: string): boolean {
  return GROUPED.test(text.trim()) && !PLAIN.test(text.trim());
}

export function isMissing(value: unknown): boolean {
  if (typeof value === "string") return MISSING.test(value);
  return value === null || value === undefined || Number.isNaN(value);
}
