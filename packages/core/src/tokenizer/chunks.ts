import { OffsetList } from "../number-list.ts";
import { nextUnstable, normalizeBytes, normalizeText } from "../unicode/normalize.ts";
import type { Batch } from "../words/batch.ts";
import { BatchEditor } from "../words/batch-editor.ts";
import { AddedTokenFinder, type Span } from "./added-tokens.ts";
import type { Model } from "./model.ts";

/** Text that is ready to be split into words. */
export interface Chunks extends Batch {
  /** For each chunk, the id plus one of the added token after it, or 0. Absent if all are 0. */
  tokens?: Uint32Array;
  /** For each document, how many chunks there are up to its end. Absent if each is one chunk. */
  documentEnds?: Uint32Array;
}

/** An added token of a document, or the text between two. */
export interface Segment extends Span {
  /** The text, normalized. */
  normal: Uint8Array;
  /** Spans that cover `normal`. */
  spans: Span[];
}

const SPACE = 0x20;

/** Does all that comes before splitting: added tokens, normalization and the prefix space. */
export class Chunker {
  readonly #model: Model;
  readonly #inRawText: AddedTokenFinder;
  readonly #inNormalText: AddedTokenFinder;

  constructor(model: Model) {
    const { added, normalize } = model;
    this.#model = model;
    this.#inRawText = new AddedTokenFinder(added.filter(({ normalized }) => !normalized));
    this.#inNormalText = new AddedTokenFinder(
      added.filter(({ normalized }) => normalized),
      (content) => (normalize ? normalizeText(content, normalize) : content),
    );
  }

  cut(batch: Batch, allowSpecial: boolean): Chunks {
    const { bytes, ends } = batch;
    const mayChange = this.#changeTest(bytes, allowSpecial);
    if (!mayChange(0, bytes.length)) return { bytes, ends };
    const editor = new BatchEditor();
    const tokens = new OffsetList();
    const documentEnds = new Uint32Array(ends.length);
    let count = 0;
    const endChunk = (position: number, id?: number): void => {
      editor.endDocument(position);
      tokens.push(id === undefined ? 0 : id + 1);
      count++;
    };
    editor.open(batch);
    for (let i = 0, from = 0; i < ends.length; from = ends[i++]) {
      const to = ends[i];
      if (from < to && mayChange(from, to)) {
        editor.replace(from, to);
        for (const { normal, spans } of this.segments(bytes.subarray(from, to), allowSpecial)) {
          for (const { start, end, id } of spans) {
            if (id === undefined) editor.append(this.prefixed(normal.subarray(start, end)));
            endChunk(to, id);
          }
        }
      } else endChunk(to);
      documentEnds[i] = count;
    }
    return { ...(editor.close() ?? batch), tokens: tokens.view(), documentEnds };
  }

  segments(document: Uint8Array, allowSpecial: boolean): Segment[] {
    const { normalize } = this.#model;
    return this.#inRawText.split(document, allowSpecial).map(({ start, end, id }) => {
      const raw = document.subarray(start, end);
      if (id !== undefined) {
        return { start, end, id, normal: raw, spans: [{ start: 0, end: raw.length, id }] };
      }
      const normal = normalize ? normalizeBytes(raw, normalize) : raw;
      return { start, end, id, normal, spans: this.#inNormalText.split(normal, allowSpecial) };
    });
  }

  prefixed(text: Uint8Array): Uint8Array {
    if (!this.#model.prefixSpace || text[0] === SPACE) return text;
    const spaced = new Uint8Array(text.length + 1);
    spaced[0] = SPACE;
    spaced.set(text, 1);
    return spaced;
  }

  /** Tells if a range of the text may need an edit. Ranges that move forward share one search. */
  #changeTest(text: Uint8Array, allowSpecial: boolean): (from: number, to: number) => boolean {
    const { normalize, prefixSpace } = this.#model;
    if (prefixSpace) return () => true;
    let unstable = normalize ? -1 : text.length;
    let raw = -1;
    let normal = -1;
    return (from, to) => {
      if (normalize && unstable < from) unstable = nextUnstable(text, from, normalize);
      if (unstable < to) return true;
      if (raw < from) raw = this.#inRawText.find(text, from, allowSpecial);
      if (normal < from) normal = this.#inNormalText.find(text, from, allowSpecial);
      return raw < to || normal < to;
    };
  }
}
