// Every measure follows from how often each id was used.
import { forEachMerge, type Model } from "../tokenizer/model.ts";

/** How well a tokenizer does on some text. */
export interface Metrics {
  tokens: number;
  bytesPerToken: number;
  /** A word is a run of characters that are not white space. Null if the text has none. */
  tokensPerWord: number | null;
  /** The share of the vocabulary that occurs, from 0 to 1. */
  vocabularyUsed: number;
  /** How often the unknown token occurs. */
  unknownTokens: number;
  /** The tokens' Rényi entropy of order 2.5, over that of using the whole vocabulary evenly. */
  renyiEfficiency: number;
}

/** The compression that a tokenizer would have with only its earlier merges. */
export interface CurvePoint {
  vocabSize: number;
  bytesPerToken: number;
}

const RENYI_ORDER = 2.5;
/** Each point of a curve has this many times the vocabulary of the next. */
const CURVE_STEP = 2 ** (1 / 4);

const sumOf = (values: Float64Array): number => values.reduce((sum, value) => sum + value, 0);
const sizeOf = ({ tokens }: Model): number => tokens.filter((token) => token !== undefined).length;

export function metricsOf(
  model: Model,
  uses: Float64Array,
  text: { bytes: number; words: number },
): Metrics {
  const tokens = sumOf(uses);
  const size = sizeOf(model);
  const powerSum = sumOf(uses.map((count) => (count / tokens) ** RENYI_ORDER));
  return {
    tokens,
    bytesPerToken: text.bytes / tokens,
    tokensPerWord: text.words > 0 ? tokens / text.words : null,
    vocabularyUsed: sumOf(uses.map(Math.sign)) / size,
    unknownTokens: model.unkId === null ? 0 : uses[model.unkId],
    renyiEfficiency: Math.abs(Math.log(powerSum) / (1 - RENYI_ORDER) / Math.log(size)),
  };
}

/**
 * Undoes the merges from the last to the first; each use of a token becomes one of both its halves.
 * That is exact where every token has one merge. Where it has several, the first is taken.
 */
export function compressionCurve(model: Model, uses: Float64Array, bytes: number): CurvePoint[] {
  const pending = new Set<number>();
  forEachMerge(model, (_left, _right, result) => pending.add(result));
  const undoable: [left: number, right: number, result: number][] = [];
  forEachMerge(model, (left, right, result) => {
    if (!pending.has(left) && !pending.has(right) && pending.delete(result))
      undoable.push([left, right, result]);
  });
  const counts = uses.slice();
  let tokens = sumOf(uses);
  let vocabSize = sizeOf(model);
  const points: CurvePoint[] = [{ vocabSize, bytesPerToken: bytes / tokens }];
  for (const [left, right, result] of undoable.reverse()) {
    counts[left] += counts[result];
    counts[right] += counts[result];
    tokens += counts[result];
    vocabSize--;
    if (vocabSize * CURVE_STEP <= points[0].vocabSize || result === undoable.at(-1)?.[2]) {
      points.unshift({ vocabSize, bytesPerToken: bytes / tokens });
    }
  }
  return points;
}
