import { Stability } from "../unicode/kinds.ts";
import { type NormalForm, normalizeBytes, stabilityTable } from "../unicode/normalize.ts";
import { charLength, charStart, codePointAt } from "../unicode/utf8.ts";
import { oneDocument } from "../words/batch.ts";
import { skipSpaces } from "./added-tokens.ts";
import type { Encoder } from "./encoder.ts";
import type { Model } from "./model.ts";
import type { TokenBytes } from "./token-bytes.ts";

/** Ids, and where each came from: token `i` is `text.slice(starts[i], ends[i])`. */
export interface EncodingWithOffsets {
  /** The same ids as `encode` gives. */
  ids: Uint32Array;
  /** Where each token starts. */
  starts: Uint32Array;
  /** Where each token ends. */
  ends: Uint32Array;
}

/** Encodes a document, then walks it by the lengths of its tokens. Offsets are in bytes. */
export function encodeWithOffsets(
  { model, encoder, tokens }: { model: Model; encoder: Encoder; tokens: TokenBytes },
  document: Uint8Array,
  allowSpecial: boolean,
): EncodingWithOffsets {
  const { chunker } = encoder;
  const chunks = chunker.cut(oneDocument(document), allowSpecial);
  const { ids, ends: chunkEnds } = encoder.encodeChunks(chunks);
  const starts = new Uint32Array(ids.length);
  const ends = new Uint32Array(ids.length);
  let chunk = 0;
  let i = 0;
  for (const segment of chunker.segments(document, allowSpecial)) {
    const { normal } = segment;
    const first = i;
    for (const span of segment.spans) {
      // A prefix space lies before the span, and takes up none of it.
      let at = span.end - chunker.prefixed(normal.subarray(span.start, span.end)).length;
      for (const last = chunkEnds[chunk++]; i < last; i++) {
        if (model.pattern === "whitespace" && span.id === undefined) at = skipSpaces(normal, at);
        starts[i] = Math.max(at, span.start);
        if (span.id !== undefined) at = span.end;
        else if (ids[i] !== model.unkId) at += tokens.lengthOf(ids[i]);
        else at += model.alphabet === "chars" ? charLength(normal[at]) : 1;
        ends[i] = at;
      }
    }
    const raw = document.subarray(segment.start, segment.end);
    const origin =
      model.normalize && segment.id === undefined && align(raw, normal, model.normalize);
    for (let j = first; j < i; j++) {
      starts[j] = segment.start + (origin ? origin.starts[starts[j]] : starts[j]);
      ends[j] = segment.start + (origin ? origin.ends[ends[j]] : ends[j]);
    }
  }
  return { ids, starts, ends };
}

/**
 * For each offset in the normalized text, where a token that starts or ends there does so in the
 * raw text. Characters that normalization changed together are one unit, which no offset divides.
 */
function align(
  raw: Uint8Array,
  normal: Uint8Array,
  form: NormalForm,
): Omit<EncodingWithOffsets, "ids"> {
  const table = stabilityTable(form);
  const starts = new Uint32Array(normal.length + 1).fill(raw.length);
  const ends = new Uint32Array(normal.length + 1);
  for (let from = 0, at = 0; from < raw.length; ) {
    const next = from + charLength(raw[from]);
    let to = next;
    while (to < raw.length && table[codePointAt(raw, to)] >= Stability.Reorders) {
      to += charLength(raw[to]);
    }
    const isStable = to === next && table[codePointAt(raw, from)] < Stability.Changes;
    const unit = isStable ? undefined : raw.subarray(from, to);
    const result = unit && normalizeBytes(unit, form);
    const changed = result !== unit;
    for (let i = 0; i < (result?.length ?? to - from); i++) {
      starts[at++] = changed ? from : from + i;
      ends[at] = changed ? to : from + i + 1;
    }
    from = to;
  }
  return { starts, ends };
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
