import { type Evaluation, evaluationTable } from "@pairmill/stream";
import { CHANGES_TEXT_NOTE, type Matrix, matricesOf } from "@pairmill/stream/options";
import { aligned } from "./table.ts";

export function evaluationLines(evaluation: Evaluation): string[] {
  const { corpora, tokenizers } = evaluation;
  const [compression, ...others] = matricesOf(evaluation);
  const cells = compression.rows.flatMap((row) => row.cells);
  const changesText = cells.some((cell) => cell.changesText);
  const matrices = tokenizers.length > 1 || changesText ? [compression, ...others] : others;
  const notes = [
    ...(tokenizers.length > 1 ? ["* the best of its row"] : []),
    ...(changesText ? [`! ${CHANGES_TEXT_NOTE}`] : []),
  ];
  // Every measure of every pair would bury the answer, and the page and the JSON have them.
  const isShort = corpora.length === 1 || tokenizers.length === 1;
  const measures = isShort ? aligned(evaluationTable(evaluation), 2) : [];
  const blocks = [measures, ...matrices.map(matrixLines), notes].filter(({ length }) => length > 0);
  return blocks.flatMap((lines, index) => (index > 0 ? ["", ...lines] : lines));
}

function matrixLines({ title, headings: [corner, ...names], rows }: Matrix): string[] {
  const body = rows.map(({ name, cells }) => [
    name,
    ...cells.flatMap(({ text, isBest, changesText }) => [
      text,
      isBest ? "*" : changesText ? "!" : "",
    ]),
  ]);
  return [title, ...aligned([[corner, ...names.flatMap((name) => [name, ""])], ...body], 1)];
}
