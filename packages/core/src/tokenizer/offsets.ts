import type { PostProcessing } from "../pipeline/post-process.ts";
import { charLength, charStart, decodeUtf8, isContinuation } from "../unicode/utf8.ts";
import { oneDocument } from "../words/batch.ts";
import type { Origins } from "../words/batch-editor.ts";
import type { Encoder } from "./encoder.ts";
import { NO_ID, SYMBOL_FIELDS } from "./kernel.ts";
import type { Model } from "./model.ts";

/** Ids, and where each came from: token `i` is `text.slice(starts[i], ends[i])`. */
export interface EncodingWithOffsets {
  /** The same ids as `encode` gives. */
  ids: Uint32Array;
  /** Where each token starts. */
  starts: Uint32Array;
  /** Where each token ends. */
  ends: Uint32Array;
}

interface OffsetOptions {
  allowSpecial: boolean;
  style: Origins["style"];
  trims: PostProcessing["trims"];
}

const LEADING_SPACES = /^[Ġ\p{White_Space}]*/u;
const SPACE = /[Ġ\p{White_Space}]/u;

/** Encodes a document, and follows each token through its symbols to their origins, in bytes. */
export function encodeWithOffsets(
  { tokens, subwordPrefix }: Model,
  encoder: Encoder,
  document: Uint8Array,
  { allowSpecial, style, trims }: OffsetOptions,
): EncodingWithOffsets {
  const chunks = encoder.chunker.cut(oneDocument(document), allowSpecial, style);
  const origins = chunks.origins as Origins;
  const { ids, ends: chunkEnds } = encoder.encodeChunks(chunks);
  const symbols = encoder.listSymbols(chunks);
  const starts = new Uint32Array(ids.length);
  const ends = new Uint32Array(ids.length);
  const lengthOf = (id: number): number => (tokens[id] as string).length;
  for (let chunk = 0, i = 0, at = 0; chunk < chunkEnds.length; chunk++) {
    for (; i < chunkEnds[chunk]; i++) {
      const match = i + 1 === chunkEnds[chunk] ? chunks.matches?.[chunk] : undefined;
      if (match) {
        [starts[i], ends[i]] = [match.start, match.end];
      } else {
        // A token is its symbols in a row, all but the first without the prefix.
        while (symbols[at] === NO_ID) at += SYMBOL_FIELDS;
        starts[i] = origins.starts[symbols[at + 1]];
        let left = lengthOf(ids[i]) - subwordPrefix.length;
        do {
          if (symbols[at] !== NO_ID) left -= lengthOf(symbols[at]) - subwordPrefix.length;
          at += SYMBOL_FIELDS;
        } while (left > 0);
        ends[i] = origins.ends[symbols[at - 1] - 1];
      }
      for (const { keepsPrefixSpace } of trims) {
        const token = match ? decodeUtf8(match.text) : (tokens[ids[i]] as string);
        const isFirst = i === 0 || charStart(document, starts[i]) === 0;
        [starts[i], ends[i]] = trimmed(
          document,
          starts[i],
          ends[i],
          token,
          keepsPrefixSpace && isFirst,
        );
      }
    }
  }
  return { ids, starts, ends };
}

/** Moves each offset inwards by one character for each space at that end of the token. */
function trimmed(
  text: Uint8Array,
  start: number,
  end: number,
  token: string,
  keepsOneSpace: boolean,
): [number, number] {
  let leading = LEADING_SPACES.exec(token)?.[0].length ?? 0;
  let trailing = 0;
  while (SPACE.test(token.charAt(token.length - 1 - trailing))) trailing++;
  if (leading + trailing === 0) return [start, end];
  if (keepsOneSpace && leading === 1) leading = 0;
  start = charStart(text, start);
  while (isContinuation(text[end])) end++;
  for (; leading > 0 && start < end; leading--) start += charLength(text[start]);
  let moved = end;
  for (; trailing > 0 && moved > 0; trailing--) moved = charStart(text, moved - 1);
  // `tokenizers` leaves the end alone if there are fewer characters before it than spaces.
  return [start, trailing > 0 ? end : Math.max(start, moved)];
}

/** Turns byte offsets into indexes of the string. A token with part of a character gets it all. */
export function toStringIndexes({ starts, ends }: EncodingWithOffsets, text: Uint8Array): void {
  const indexes = new Uint32Array(text.length + 1);
  for (let at = 0, index = 0; at < text.length; ) {
    const length = charLength(text[at]);
    index += length === 4 ? 2 : 1;
    for (let i = 0; i < length; i++) indexes[++at] = index;
  }
  for (let i = 0; i < starts.length; i++) {
    starts[i] = indexes[charStart(text, starts[i])];
    ends[i] = indexes[ends[i]];
  }
}
