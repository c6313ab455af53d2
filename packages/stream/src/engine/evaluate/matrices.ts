// An evaluation as corpora by tokenizers, for the terminal and the page.
import { formatCount } from "@pairmill/core";
import type { EvaluatedTokenizer, Evaluation } from "./evaluation.ts";

export interface Matrix {
  title: string;
  /** One for the rows' names, and one for each tokenizer. */
  headings: string[];
  rows: { name: string; cells: Cell[] }[];
}

interface Cell {
  text: string;
  /** Set only where some other tokenizer is worse. */
  isBest: boolean;
  changesText: boolean;
}

/** One tokenizer's figure for one row. The highest score is the best. */
interface Figure {
  text: string;
  score: number;
  changesText?: boolean;
}

export const CHANGES_TEXT_NOTE =
  "does not give this text back, so it may look cheaper than it is, and is never marked as the best";

export function matricesOf(evaluation: Evaluation): Matrix[] {
  const isParallel = evaluation.tokenizers.every(({ parity }) => parity);
  return [compression(evaluation), ...(isParallel ? [parity(evaluation)] : [])];
}

function compression({ corpora, tokenizers }: Evaluation): Matrix {
  function row(name: string, indexes: number[]): Matrix["rows"][number] {
    const bytes = indexes.reduce((sum, index) => sum + corpora[index].bytes, 0);
    const rateOf = ({ results }: EvaluatedTokenizer): number =>
      bytes / indexes.reduce((sum, index) => sum + results[index].tokens, 0);
    const figures = tokenizers.map((tokenizer, column) => {
      const score = rateOf(tokenizer);
      const against = column === 0 ? "" : ` (${percent(score / rateOf(tokenizers[0]) - 1)})`;
      const changesText = indexes.some((index) => tokenizer.results[index].changesText);
      return { text: score.toFixed(3) + against, score, changesText };
    });
    return { name, cells: cellsOf(figures) };
  }
  const rows = corpora.map(({ name }, index) => row(name, [index]));
  return {
    title: `Bytes per token${tokenizers.length > 1 ? ", and against the first tokenizer" : ""}; more is cheaper`,
    headings: ["Corpus", ...tokenizers.map(({ name }) => name)],
    rows: corpora.length > 1 ? [...rows, row("All", [...corpora.keys()])] : rows,
  };
}

function parity({ corpora, tokenizers }: Evaluation): Matrix {
  const row = (name: string, figureOf: (tokenizer: EvaluatedTokenizer) => Figure) => ({
    name,
    cells: cellsOf(tokenizers.map(figureOf)),
  });
  function cost({ results, parity }: EvaluatedTokenizer, index: number): Figure {
    const { tokens, changesText } = results[index];
    const text = `${formatCount(tokens)} (${parity?.costs[index].toFixed(2)}×)`;
    return { text, score: -tokens, changesText };
  }
  function worst(tokenizer: EvaluatedTokenizer): Figure {
    const index = corpora.findIndex(({ name }) => name === tokenizer.parity?.worst);
    const figure = cost(tokenizer, index);
    return { ...figure, text: `${corpora[index].name}: ${figure.text}` };
  }
  function gini({ results, parity }: EvaluatedTokenizer): Figure {
    const changesText = results.some((result) => result.changesText);
    return { text: parity?.gini.toFixed(3) ?? "", score: -Number(parity?.gini), changesText };
  }
  return {
    title: "Tokens, and against the cheapest translation",
    headings: ["Translation", ...tokenizers.map(({ name }) => name)],
    rows: [
      ...corpora.map(({ name }, index) => row(name, (tokenizer) => cost(tokenizer, index))),
      row("Worst", worst),
      row("Gini", gini),
    ],
  };
}

function cellsOf(figures: Figure[]): Cell[] {
  const scores = figures.filter(({ changesText }) => !changesText).map(({ score }) => score);
  const best = Math.max(...scores);
  const hasWinner = figures.some(({ score, changesText }) => changesText || score < best);
  return figures.map(({ text, score, changesText = false }) => ({
    text,
    isBest: hasWinner && !changesText && score === best,
    changesText,
  }));
}

function percent(fraction: number): string {
  return `${fraction < 0 ? "-" : "+"}${Math.abs(100 * fraction).toFixed(1)}%`;
}
