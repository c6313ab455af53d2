import { formatBytes, formatCount, type ListedToken } from "@pairmill/core/internal";
import { html, type Markup } from "../../page/markup.ts";
import { savePage } from "../../page/save-page.ts";
import type { CorpusResult, Evaluation } from "../evaluation.ts";
import { CHANGES_TEXT_NOTE, type Matrix, matricesOf } from "../matrices.ts";
import { evaluationTable } from "../table.ts";
import { compressionBars, curveChart, label, lengthChart } from "./charts.ts";

const MAX_TOKEN_CHARS = 72;

export function saveEvaluationPage(evaluation: Evaluation, file: string): Promise<void> {
  const { corpora, tokenizers } = evaluation;
  const legend = html`<p class="legend">${tokenizers.map((tokenizer, index) => html`${label(tokenizer, index)} `)}</p>`;
  const bytes = corpora.reduce((sum, corpus) => sum + corpus.bytes, 0);
  const summaries = tokenizers.map((tokenizer) => [
    tokenizer.name,
    formatCount(tokenizer.vocabSize),
    formatCount(tokenizer.unusedCount),
  ]);
  const changesText = tokenizers.some(({ results }) => results.some((each) => each.changesText));
  const body = html`<p class="note">Measured on ${formatBytes(bytes)} of text.${tokenizers.length > 1 ? " The best of each row is marked ★." : ""}</p>
${(evaluation.warnings ?? []).map((warning) => html`<p class="warning">${warning}</p>`)}
${matricesOf(evaluation).map(matrix)}
${changesText ? html`<p class="warning">A tokenizer marked ⚠ ${CHANGES_TEXT_NOTE}.</p>` : ""}
<h2>All measures</h2>
<p class="note">Rényi efficiency is 1 when all tokens are used equally often.</p>
${table(evaluationTable(evaluation), 2)}
<h2>Vocabularies</h2>
${table([["Tokenizer", "Size", "Unused"], ...summaries], 1)}
<h2>Compression by corpus</h2>
<p class="note">Bytes per token.</p>
${compressionBars(evaluation)}
<div class="grid">
<section><h2>Compression by vocabulary size</h2>
<p class="note">Bytes per token, had each stopped merging earlier.</p>
${curveChart(evaluation)}${legend}</section>
<section><h2>Token lengths</h2>
<p class="note">The share of the text's tokens with each length.</p>
${lengthChart(evaluation)}${legend}</section>
</div>
<h2>Sample text</h2>
<p class="note">Each colour is a token; point at one for its id. Dots mark tokens that share a character.</p>
${corpora.map(
  ({ name }, corpus) =>
    html`<h3>${name}</h3><div class="grid">${tokenizers.map(
      (tokenizer, index) =>
        html`<div><p class="note">${label(tokenizer, index)}</p>${sample(tokenizer.results[corpus])}</div>`,
    )}</div>`,
)}
<h2>Longest tokens</h2>
${tokenizers.map((tokenizer, index) => html`<h3>${label(tokenizer, index)}</h3>${tokenizer.longest.map(token)}`)}
<h2>Unused tokens</h2>
<p class="note">No corpus here encodes to these. Some are only steps towards longer tokens.</p>
${tokenizers.map(
  (tokenizer, index) =>
    html`<h3>${label(tokenizer, index)} <span class="note">${tokenizer.unused.length} shown of ${formatCount(tokenizer.unusedCount)}</span></h3>${tokenizer.unused.map(token)}`,
)}
`;
  return savePage("Tokenizer comparison", body, file);
}

/** On a narrow screen each row is a block, whose cells show their tokenizer's name. */
function matrix({ title, headings, rows }: Matrix): Markup {
  const body = rows.map(
    ({ name, cells }) =>
      html`<tr><th scope="row"><bdi>${name}</bdi></th>${cells.map(
        ({ text, isBest, changesText }, column) => {
          const mark = isBest ? "★ " : changesText ? "⚠ " : "";
          return html`<td class="${isBest ? "best" : ""}" data-heading="${headings[column + 1]}">${mark}${text}</td>`;
        },
      )}</tr>`,
  );
  const head = headings.map((text) => html`<th><bdi>${text}</bdi></th>`);
  return html`<h2>${title}</h2><div class="scroll"><table class="matrix"><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function table([headings, ...rows]: string[][], names: number): Markup {
  const kind = (column: number): string => (column < names ? "name" : "number");
  const head = headings.map((text, column) => html`<th class="${kind(column)}">${text}</th>`);
  const body = rows.map(
    (row) =>
      html`<tr>${row.map((text, column) => html`<td class="${kind(column)}">${text}</td>`)}</tr>`,
  );
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}

function sample({ sample: pieces }: CorpusResult): Markup {
  const spans = pieces.map(
    ({ text, ids }) =>
      html`<span class="${ids.length > 1 ? "several" : "one"}" title="${ids.join(" ")}">${text.replaceAll("\n", "↵\n")}</span>`,
  );
  return html`<p class="sample" dir="auto">${spans}</p>`;
}

function token({ id, text, bytes }: ListedToken): Markup {
  const chars = [...text];
  const shown =
    chars.length > MAX_TOKEN_CHARS
      ? `${chars.slice(0, MAX_TOKEN_CHARS).join("")}… ${bytes} bytes`
      : text;
  return html`<code title="id ${id}, ${bytes} bytes">${shown}</code>`;
}
