import { formatBytes } from "@pairmill/core";
import type { Estimate, Interval, MemoryFit } from "@pairmill/estimate";
import { amountOf, formatRoughly, formatSeconds } from "./amounts.ts";

const VERDICTS: Record<MemoryFit["verdict"], string> = {
  yes: "It fits",
  likely: "It probably fits",
  unlikely: "It probably does not fit",
  no: "It does not fit",
};

/** The report of `estimate`. */
export function forecastLines(estimate: Estimate): string[] {
  const { probedBytes, storedBytes, isExact, machines, threads, fit } = estimate;
  const share = Number(((100 * probedBytes) / storedBytes).toPrecision(2));
  const roughly = (count: number): string =>
    formatRoughly(isExact ? count : Number(count.toPrecision(3)));
  const workers = `${machines > 1 ? `${machines} machines of ` : ""}${amountOf(threads, "thread")}`;
  const needed = formatBytes(fit.neededBytes.expected);
  return [
    isExact
      ? `Counted all ${formatBytes(storedBytes)}`
      : `Sampled ${formatBytes(probedBytes)} of ${formatBytes(storedBytes)} (${share}%)`,
    ...estimate.notes,
    "",
    columns("", "expected", "range"),
    row("Text", estimate.bytes, formatBytes),
    row("Documents", estimate.documents, roughly),
    row("Distinct words", estimate.distinctWords, roughly),
    row("Distinct characters", estimate.distinctCharacters, roughly),
    row("Peak memory", estimate.peakMemoryBytes, formatBytes),
    row("  counting", estimate.countingMemoryBytes, formatBytes),
    row("  learning", estimate.learningMemoryBytes, formatBytes),
    row("Disk for counts", estimate.diskBytes, formatBytes),
    ...(estimate.passes.high > 0 ? [row("Passes", estimate.passes, String)] : []),
    row("Time", estimate.seconds, formatSeconds),
    row("  counting", estimate.countingSeconds, formatSeconds),
    row("  learning", estimate.learningSeconds, formatSeconds),
    "",
    `Counting runs on ${workers}`,
    `${VERDICTS[fit.verdict]}: the budget is ${formatBytes(fit.memoryBytes)}, and it needs about ${needed}`,
    ...(fit.verdict === "yes" ? [] : remedyLines(fit)),
  ];
}

function remedyLines({ memoryBytes, neededBytes, leastBytes, remedies }: MemoryFit): string[] {
  const least = formatBytes(leastBytes.high);
  const passes =
    memoryBytes < leastBytes.expected
      ? `Learning in passes is slower, and needs a budget of ${least}`
      : "Learning then makes passes, which is slower and gives the same result";
  return [
    ...(leastBytes.high < neededBytes.high ? [passes] : []),
    "Any one of these would fit without passes:",
    ...remedies.map((flag) => `  ${flag}`),
  ];
}

function row(
  label: string,
  { low, expected, high }: Interval,
  show: (amount: number) => string,
): string {
  return columns(label, show(expected), low === high ? "" : `${show(low)} to ${show(high)}`);
}

function columns(label: string, expected: string, range: string): string {
  return `${label.padEnd(22)}${expected.padStart(10)}   ${range}`.trimEnd();
}
