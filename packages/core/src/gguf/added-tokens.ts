// llama.cpp cuts added tokens out of the raw text, the longest first, and knows none of their flags.
import { quote } from "../formats/fields.ts";
import type { AddedToken } from "../tokenizer/model.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";

/** How llama.cpp would find other added tokens in some text. */
export function addedTokenDifferences(added: readonly AddedToken[]): string[] {
  const flagged = added.find(({ lstrip, rstrip, singleWord }) => lstrip || rstrip || singleWord);
  const overlap = findOverlap(added.map(({ content }) => content));
  return [
    ...(flagged ? [`it ignores the flags of the added token ${quote(flagged.content)}`] : []),
    ...(overlap ? [`it takes ${overlap.map(quote).join(" before ")} where the two overlap`] : []),
  ];
}

/** A token, and one no longer than it that can end inside it. Here the leftmost would win. */
function findOverlap(tokens: string[]): [longer: string, leftmost: string] | undefined {
  const sizeOf = (token: string): number => encodeUtf8(token).length;
  const longestByPrefix = new Map<string, string>();
  for (const token of tokens.toSorted((a, b) => sizeOf(a) - sizeOf(b))) {
    for (let end = 1; end < token.length; end++) longestByPrefix.set(token.slice(0, end), token);
  }
  for (const token of tokens) {
    for (let start = 1; start < token.length; start++) {
      const rival = longestByPrefix.get(token.slice(start));
      if (rival === undefined || sizeOf(rival) < sizeOf(token)) continue;
      // In a run, as of line feeds, the rival is also the leftmost.
      if (!(token.slice(0, start) + rival).startsWith(rival)) return [rival, token];
    }
  }
  return undefined;
}
