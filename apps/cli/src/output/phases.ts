// How each phase of a run is put into words.
import { formatBytes, formatCount } from "@pairmill/core";
import type { Phase, RunEvent, RunSummary } from "@pairmill/stream";
import { amountOf, formatRoughly, formatSeconds } from "./amounts.ts";

export type Progress = Extract<RunEvent, { type: "progress" }>;

interface Wording {
  doing: string;
  amount(units: number): string;
  /** The line for the finished phase, if it has one. */
  done(summary: RunSummary, time: string): string | undefined;
}

const WORDINGS: Record<Phase, Wording> = {
  count: {
    doing: "Counting",
    amount: formatBytes,
    done: (summary, time) => read("Counted", summary, time),
  },
  load: {
    doing: "Loading counts",
    amount: formatBytes,
    done: ({ distinctWords }, time) =>
      `Loaded ${amountOf(distinctWords, "distinct word")} in ${time}`,
  },
  learn: {
    doing: "Learning merges",
    amount: formatCount,
    done: ({ merges, mergesReused, passes }, time) =>
      `Learned ${amountOf(merges, "merge")} in ${time}${passes ? ` and ${passes} passes` : ""}${reuse(mergesReused, formatRoughly)}`,
  },
  superwords: {
    doing: "Learning superwords",
    amount: formatCount,
    done: ({ superwords = 0 }, time) => `Learned ${amountOf(superwords, "superword")} in ${time}`,
  },
  measure: {
    doing: "Measuring",
    amount: formatBytes,
    done: ({ compression }) =>
      compression &&
      `Bytes per token: ${compression.bytesPerTokenBefore.toFixed(2)} before, ${compression.bytesPerTokenAfter.toFixed(2)} after`,
  },
  holdout: {
    doing: "Measuring held-out text",
    amount: formatBytes,
    done: ({ holdout }) =>
      holdout &&
      `Held out ${amountOf(holdout.documents, "document")}, ${formatBytes(holdout.bytes)}: ${holdout.bytesPerToken.toFixed(2)} bytes per token`,
  },
  balance: {
    doing: "Balancing",
    amount: formatCount,
    done: ({ balance }, time) =>
      balance && `Balanced in ${time}. To pin it, mix by weights: ${yamlOf(balance.weights)}`,
  },
  write: { doing: "Writing", amount: formatBytes, done: () => undefined },
  scan: {
    doing: "Finding the latest documents",
    amount: formatBytes,
    done: (_, time) => `Found the latest documents in ${time}`,
  },
  encode: {
    doing: "Encoding",
    amount: formatBytes,
    done: (summary, time) => read("Encoded", summary, time),
  },
};

const BAR_WIDTH = 20;

export function finishedLine(event: Extract<RunEvent, { type: "finished" }>): string | undefined {
  return WORDINGS[event.phase].done(event.summary, formatSeconds(event.seconds));
}

/** `perSecond` is in the phase's own unit, and 0 while it is not known. */
export function progressLine(progress: Progress, perSecond: number, hasBar: boolean): string {
  const { phase, done, total, pass } = progress;
  const { doing, amount } = WORDINGS[phase];
  const rate = perSecond > 0 ? `, ${amount(Math.round(perSecond))}/s` : "";
  if (!total) return `${doing}: ${amount(done)}${rate}`;
  const share = Math.min(1, done / total);
  const bar = hasBar ? ` ${"█".repeat(share * BAR_WIDTH).padEnd(BAR_WIDTH, "░")}` : "";
  // The nth merge costs about 1/n of the first, so the remaining merges are weighted down.
  const work = phase === "learn" ? done * Math.log(total / done) : total - done;
  const left = rate && work > 0 ? `, ${formatSeconds(work / perSecond)} left` : "";
  const pace = pass ? `, pass ${pass.number} at ${Math.floor(100 * pass.fraction)}%` : rate + left;
  return `${doing}${bar} ${Math.floor(100 * share)}%: ${amount(done)} of ${amount(total)}${pace}`;
}

function read(verb: string, summary: RunSummary, time: string): string {
  const { bytes, bytesReused, words, documents, skippedDocuments, mendedDocuments, cutWords } =
    summary;
  if (bytes === 0 && words === 0 && documents === 0) return `${verb} no text`;
  if (bytes === 0) return `Read the counts of ${amountOf(words, "word")} in ${time}`;
  const findings = [
    words > 0 && amountOf(words, "word"),
    documents > 0 && amountOf(documents, "document"),
    skippedDocuments > 0 && `${formatCount(skippedDocuments)} skipped`,
    summary.filteredDocuments > 0 && `${formatCount(summary.filteredDocuments)} filtered out`,
    mendedDocuments > 0 && `${formatCount(mendedDocuments)} repaired`,
    cutWords > 0 && `${amountOf(cutWords, "long word")} counted in pieces`,
  ].filter(Boolean);
  return `${verb} ${formatBytes(bytes)} in ${time}${reuse(bytesReused, formatBytes)}: ${findings.join(", ")}`;
}

function reuse(units: number, amount: (units: number) => string): string {
  return units > 0 ? ` (${amount(units)} from the checkpoint)` : "";
}

/** An id is quoted where YAML would take it for a number, a boolean or null. */
function yamlOf(weights: Record<string, number>): string {
  const key = (id: string): string => (/^(\d|(true|false|null)$)/i.test(id) ? `"${id}"` : id);
  const members = Object.entries(weights).map(([id, weight]) => `${key(id)}: ${weight}`);
  return `{ ${members.join(", ")} }`;
}
