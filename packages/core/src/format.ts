// Numbers as messages show them.

const UNITS = ["B", "kB", "MB", "GB", "TB", "PB"];

/** A size as Pairmill's messages show it, in three digits and decimal units: `518 MB`. */
export function formatBytes(bytes: number): string {
  const rounded = Number(bytes.toPrecision(3));
  const power = Math.min(UNITS.length - 1, Math.floor(Math.log10(Math.max(1, rounded)) / 3));
  return `${Number((rounded / 1000 ** power).toPrecision(3))} ${UNITS[power]}`;
}

/** A count as Pairmill's messages show it, rounded and in any locale: `32,768`. */
export function formatCount(count: number): string {
  // Asking `Intl` would cost a short run a tenth of its time.
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatPercent(share: number): string {
  return `${Number((100 * share).toPrecision(2))}%`;
}
