import { formatBytes, formatCount } from "@pairmill/core";
import { html, type Markup } from "../page/markup.ts";
import { savePage } from "../page/save-page.ts";
import { type Audit, type Finding, findingsOf } from "./findings.ts";

/** A longer list starts folded, so that the page opens at once and the next list is in sight. */
const MAX_OPEN_TOKENS = 300;

export function saveAuditPage(audit: Audit, file: string): Promise<void> {
  const findings = findingsOf(audit);
  const rows = findings.map(
    ({ title, tokens }, index) =>
      html`<tr><th><a href="#list-${index}">${title}</a></th><td>${formatCount(tokens.length)}</td><td>${((100 * tokens.length) / audit.vocabSize).toFixed(1)}%</td></tr>`,
  );
  const body = html`<p class="note">A vocabulary of ${formatCount(audit.vocabSize)} tokens, on ${formatBytes(audit.bytes)} of text. A token may be in several lists. The alphabet and the added tokens are in none.</p>
${audit.warnings.map((warning) => html`<p class="warning">Warning: ${warning}.</p>`)}
<table><thead><tr><th>Kind</th><td>Tokens</td><td>Share</td></tr></thead><tbody>${rows}</tbody></table>
${findings.map(section)}`;
  return savePage("Tokenizer audit", body, file);
}

function section({ title, tokens, meaning, advice }: Finding, index: number): Markup {
  const heading = html`<h2 id="list-${index}">${title}</h2>`;
  if (tokens.length === 0) return html`${heading}<p class="note">No tokens ${meaning}.</p>`;
  const listed = tokens.map(
    ({ id, text, uses, documents }) =>
      html`<code title="id: ${id}, uses: ${uses}, documents: ${documents}">${text}</code>`,
  );
  return html`${heading}<p class="note">These ${meaning}. ${advice}</p>
<details ${tokens.length <= MAX_OPEN_TOKENS ? "open" : ""}><summary>All ${formatCount(tokens.length)}</summary>${listed}</details>
`;
}
