import { formatCount } from "@pairmill/core";
import type { Audit } from "@pairmill/stream";
import { findingsOf } from "@pairmill/stream/options";

const EXAMPLES = 5;
const MAX_EXAMPLE_CHARS = 24;

/** How many tokens there are of each kind, with a few of them and what to do. */
export function auditLines(audit: Audit): string[] {
  const lines = findingsOf(audit).flatMap(({ title, tokens, meaning, advice }) => {
    if (tokens.length === 0) return [`${title}: none`];
    const share = ((100 * tokens.length) / audit.vocabSize).toFixed(1);
    // Spread over the list, since its neighbours are alike.
    const stride = Math.ceil(tokens.length / EXAMPLES);
    const examples = tokens.filter((_, index) => index % stride === 0);
    return [
      `${title}: ${formatCount(tokens.length)} (${share}%) that ${meaning}`,
      `  ${examples.map(({ text }) => shortened(text)).join("  ")}`,
      `  ${advice}`,
    ];
  });
  return [`Of ${formatCount(audit.vocabSize)} tokens:`, ...lines];
}

function shortened(text: string): string {
  const chars = [...text];
  return chars.length > MAX_EXAMPLE_CHARS ? `${chars.slice(0, MAX_EXAMPLE_CHARS).join("")}…` : text;
}
