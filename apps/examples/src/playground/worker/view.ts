import { quoteBytes, type Tokenizer } from "@pairmill/core";
import { BYTE_TOKENS, type Token, type View } from "../messages.ts";
import { piecesOf } from "./pieces.ts";

/** All of a text is counted, but drawing more tokens than this would slow the slider down. */
const SHOWN_TOKENS = 1500;
const NEWEST_TOKENS = 18;

export function viewOf(tokenizer: Tokenizer, text: string): View {
  const tokenOf = (id: number): Token => {
    const bytes = tokenizer.decodeBytes([id]);
    return { id, label: quoteBytes(bytes), bytes: bytes.length };
  };
  const { vocabSize } = tokenizer;
  const { ids, starts, ends } = tokenizer.encodeWithOffsets(text);
  const shown = Math.min(ids.length, SHOWN_TOKENS);
  const shownText = shown < ids.length ? text.slice(0, ends[shown - 1]) : text;
  const newest = Math.min(NEWEST_TOKENS, vocabSize - BYTE_TOKENS);
  return {
    vocabSize,
    textBytes: new TextEncoder().encode(text).length,
    tokenCount: ids.length,
    tokens: Array.from(ids.subarray(0, shown), tokenOf),
    pieces: piecesOf(shownText, starts.subarray(0, shown), ends.subarray(0, shown)),
    newest: Array.from({ length: newest }, (_, age) => tokenOf(vocabSize - 1 - age)),
  };
}
