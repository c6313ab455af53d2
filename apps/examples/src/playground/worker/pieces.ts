import type { Piece } from "../messages.ts";

const graphemes = new Intl.Segmenter();

/**
 * Cuts a text between its tokens, but never within what a reader takes for one character: an emoji
 * or a letter with its marks stays whole, and names all the tokens that have a part in it.
 */
export function piecesOf(text: string, starts: Uint32Array, ends: Uint32Array): Piece[] {
  const pieces: Piece[] = [];
  let from = 0;
  let to = 0;
  for (const { segment, index } of graphemes.segment(text)) {
    while (from < ends.length && ends[from] <= index) from++;
    while (to < starts.length && starts[to] < index + segment.length) to++;
    const last = pieces.at(-1);
    if (last?.from === from && last.to === to) last.text += segment;
    else pieces.push({ text: segment, from, to });
  }
  return pieces;
}
