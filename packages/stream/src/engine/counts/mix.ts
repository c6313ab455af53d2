import { addCounts, formatPercent, WEIGHT_SCALE } from "@pairmill/core/internal";
import { keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { bytesBehind, type Counted, fewerFiles, meter, sumCounted } from "./counted.ts";
import { readBlocks } from "./counts-file.ts";
import { type CountsFile, joinInfo } from "./info.ts";
import { bytesOf, FAN_IN } from "./merge-groups.ts";
import { writeTemporary } from "./write-temporary.ts";

/**
 * Positive weights as they are applied: the smallest at least 1, so that no word is rounded away,
 * and all in steps that keep the sum exact. Those that are not `isAbsolute` only have ratios.
 */
export function scaledWeights(weights: readonly number[], isAbsolute: boolean): number[] {
  const least = Math.min(...weights, isAbsolute ? 1 : Infinity);
  return weights.map((weight) => Math.round((weight / least) * WEIGHT_SCALE) / WEIGHT_SCALE);
}

/** The weighted sum, in a temporary file. `recipe` names how the weights were asked for. */
export async function mixCounted(
  parts: readonly Counted[],
  weights: readonly number[],
  recipe: string,
  run: LocalRun,
): Promise<Counted> {
  const sum = sumCounted(parts);
  const weighted: [CountsFile, number][] = [];
  for (const [index, part] of parts.entries()) {
    const files = await fewerFiles(part.files, Math.ceil((2 * FAN_IN) / parts.length), "load", run);
    for (const file of files) weighted.push([file, weights[index]]);
  }
  const onRead = meter("load", bytesOf(weighted.map(([file]) => file)), run);
  const counts = addCounts(
    weighted.map(([file]) => readBlocks(file, onRead)),
    weighted.map(([, weight]) => weight),
  );
  return {
    files: [await writeTemporary(counts, joinInfo(sum.files), run)],
    bytesReused: sum.bytesReused,
    weightedBytes: parts.reduce((all, part, index) => all + bytesBehind(part) * weights[index], 0),
    texts: parts.flatMap(({ texts = [] }, index) =>
      texts.map((text) => ({ ...text, weight: text.weight * weights[index] })),
    ),
    key: sum.key && keyOf([sum.key, weights]),
    family: keyOf([sum.family, recipe]),
  };
}

/** Each input's weight, and its share of the mix where the counts say how much text they are of. */
export function describeMix(
  ids: readonly string[],
  parts: readonly Counted[],
  weights: readonly number[],
): string {
  const bytes = parts.map((part, index) => bytesBehind(part) * weights[index]);
  const total = bytes.reduce((sum, more) => sum + more, 0);
  const shown = ids.map((id, index) => {
    const share = bytes.includes(0) ? "" : ` (${formatPercent(bytes[index] / total)})`;
    return `${id} × ${Number(weights[index].toFixed(3))}${share}`;
  });
  return `Mixing ${shown.join(", ")}`;
}
