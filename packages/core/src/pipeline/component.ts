// What a component of tokenizer.json may do at each stage. The tables are in components.ts.
import type { BatchEditor } from "../words/batch-editor.ts";
import type { Split } from "../words/splits.ts";

/** A normalizer, pre-tokenizer, post-processor or decoder, as tokenizer.json spells it. */
export interface Component {
  type: string;
  [field: string]: unknown;
}

/** The text on both sides of a cut, as far as it is known. */
export type CutContext = [left: string, right: string];

/** A change to the text. Normalizers are edits, and some pre-tokenizers begin with one. */
export interface Edit {
  /** Edits the chunk `editor.source[from, to)`, which is not empty. */
  apply(editor: BatchEditor, from: number, to: number, startsDocument: boolean): void;
  /** The first position from `from` that may need an edit. Chunks before it are skipped. */
  next?(bytes: Uint8Array, from: number): number;
  /**
   * What the text around a cut becomes, without the parts that depend on text further away.
   * Undefined if editing the two halves apart might give another result than editing the whole.
   */
  around(context: CutContext): CutContext | undefined;
  /** Whether it adds text before every chunk, so that the second half of a cut gets it too. */
  alwaysPrepends?: boolean;
  /** Whether it reads `startsDocument`. */
  needsDocumentStart?: boolean;
  /** A character that no text holds after this edit. */
  eliminates?: string;
  /** What that character becomes, if the edit does nothing else. */
  substitute?: string;
}

/** A pre-tokenizer is a list of these. After `"bytes"`, the alphabet is ByteLevel's. */
export type PreTokenizerStep = Edit | Split | "bytes";

/**
 * Turns tokens into pieces of text. If `keepsBytes`, bytes that are not UTF-8 become the lone
 * surrogates U+DC80 to U+DCFF, and not U+FFFD.
 */
export type Decoder = (tokens: string[], keepsBytes: boolean) => string[];

export interface PostProcessor {
  /** The ids of the result, with `"text"` in the place of the text's own. */
  template?: (number | "text")[];
  /** Whether a later post-processor would take its result for a pair of texts. */
  mustBeLast?: boolean;
  /** Present if offsets leave out the spaces at the ends of a token. */
  trim?: { keepsPrefixSpace: boolean };
}
