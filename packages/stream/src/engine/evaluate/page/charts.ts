import { formatCount } from "@pairmill/core";
import { html, type Markup } from "../../page/markup.ts";
import { colourOf } from "../../page/style.ts";
import type { EvaluatedTokenizer, Evaluation } from "../evaluation.ts";

const [WIDTH, HEIGHT] = [420, 260];
const [LEFT, RIGHT, TOP, BOTTOM] = [40, WIDTH - 20, 10, HEIGHT - 40];

/** So that a line shows through another that runs the same way, as an extension does over its base. */
const DASHES = ["none", "8 4", "2 4"];

type Point = [x: number, y: number];
type Tick = [value: number, label: string];

export function label({ name }: EvaluatedTokenizer, index: number): Markup {
  return html`<span><i class="key" style="background:${colourOf(index)}"></i><bdi>${name}</bdi></span>`;
}

export function compressionBars({ corpora, tokenizers }: Evaluation): Markup[] {
  const most = Math.max(
    ...tokenizers.flatMap(({ results }) => results.map((r) => r.bytesPerToken)),
  );
  return corpora.map(({ name }, corpus) => {
    const bars = tokenizers.map((tokenizer, index) => {
      const { bytesPerToken } = tokenizer.results[corpus];
      const style = `width:${((100 * bytesPerToken) / most).toFixed(1)}%;background:${colourOf(index)}`;
      return html`<div class="bar"><bdi>${tokenizer.name}</bdi><div style="${style}"></div>${bytesPerToken.toFixed(2)}</div>`;
    });
    return html`<h3>${name}</h3>${bars}`;
  });
}

export function curveChart({ tokenizers }: Evaluation): Markup {
  const lines = tokenizers.map(({ curve }) =>
    curve.map(({ vocabSize, bytesPerToken }): Point => [Math.log2(vocabSize), bytesPerToken]),
  );
  const xs = lines.flat().map(([x]) => x);
  const first = Math.floor(Math.min(...xs));
  const span = Math.max(1, Math.ceil(Math.max(...xs)) - first);
  const step = Math.ceil(span / 5);
  const ticks = Array.from({ length: Math.ceil(span / step) + 1 }, (_, i): Tick => {
    const power = first + i * step;
    return [power, power < 10 ? formatCount(2 ** power) : `${2 ** (power - 10)}K`];
  });
  return lineChart(lines, ticks, "Vocabulary size", "");
}

export function lengthChart({ tokenizers }: Evaluation): Markup {
  const lines = tokenizers.map(({ lengths }) =>
    lengths.map((share, i): Point => [i + 1, 100 * share]),
  );
  const last = lines[0].length;
  const ticks = [1, 4, 8, 12, last].map(
    (bytes): Tick => [bytes, `${bytes}${bytes === last ? "+" : ""}`],
  );
  return lineChart(lines, ticks, "Bytes in a token", "%");
}

/** The horizontal axis runs from the first tick to the last, and the vertical one from 0. */
function lineChart(lines: Point[][], ticks: Tick[], axis: string, unit: string): Markup {
  const [low, high] = [ticks[0][0], ticks[ticks.length - 1][0]];
  const most = Math.max(1, ...lines.flat().map(([, y]) => y));
  const decade = 10 ** Math.floor(Math.log10(most / 6));
  const step = decade * ([1, 2, 5].find((each) => 6 * each * decade >= most) ?? 10);
  const steps = Math.ceil(most / step);
  const x = (value: number): string =>
    (LEFT + ((RIGHT - LEFT) * (value - low)) / (high - low)).toFixed(1);
  const y = (value: number): string =>
    (BOTTOM - ((BOTTOM - TOP) * value) / (steps * step)).toFixed(1);
  const rules = Array.from({ length: steps + 1 }, (_, i) => Number((i * step).toPrecision(3))).map(
    (value) =>
      html`<line x1="${LEFT}" x2="${RIGHT}" y1="${y(value)}" y2="${y(value)}"/><text x="${LEFT - 6}" y="${y(value)}" dy="4" text-anchor="end">${value}${unit}</text>`,
  );
  const marks = ticks.map(
    ([value, text]) =>
      html`<text x="${x(value)}" y="${BOTTOM + 17}" text-anchor="middle">${text}</text>`,
  );
  const drawn = lines.map((points, index) => {
    const [endX, endY] = points[points.length - 1];
    const path = points.map((point) => `${x(point[0])},${y(point[1])}`).join(" ");
    return html`<polyline points="${path}" fill="none" stroke="${colourOf(index)}" stroke-width="2" stroke-dasharray="${DASHES[index % DASHES.length]}"/><circle cx="${x(endX)}" cy="${y(endY)}" r="3" fill="${colourOf(index)}"/>`;
  });
  return html`<svg viewBox="0 0 ${WIDTH} ${HEIGHT}" role="img" aria-label="${axis}">${rules}${marks}${drawn}<text x="${(LEFT + RIGHT) / 2}" y="${HEIGHT - 4}" text-anchor="middle">${axis}</text></svg>`;
}
