import type { Pipeline } from "../pipeline/pipeline.ts";
import type { PieceModel } from "../sentencepiece/pieces.ts";

/** The encoder keeps flags above an id's 24 bits. */
export const MAX_VOCAB_SIZE = 2 ** 24 - 1;

/** A token that is matched in the text before it is split into words. */
export interface AddedToken {
  id: number;
  content: string;
  /** Matched only when the caller allows special tokens. */
  special: boolean;
  /** Matched only between characters that are not part of a word. */
  singleWord: boolean;
  /** Takes the white space on its left with it. */
  lstrip: boolean;
  /** Takes the white space on its right with it. */
  rstrip: boolean;
  /** Matched in the normalized text. */
  normalized: boolean;
  /** With `normalized`: looked for as it is spelled, without being normalized itself. */
  verbatim?: true;
}

export type JsonObject = Record<string, unknown>;

/** The settings of tokenizer.json beyond its vocabulary and pipeline. */
export interface BpeSettings {
  /** The id of whatever the alphabet lacks. */
  unkId: number | null;
  /** Unknown characters in a row share one unknown token. */
  fuseUnk: boolean;
  /** A character that the alphabet lacks becomes tokens such as `<0xE2>`, one for each byte. */
  byteFallback: boolean;
  /** A word that is a token is that token, whatever the merges would make of it. */
  ignoreMerges: boolean;
  /** What begins each token but the first of a word, such as "##". It may be empty. */
  subwordPrefix: string;
  /** What ends the last token of a word, such as "</w>". It may be empty. */
  wordSuffix: string;
  /** Written back as it was read, and never applied. So is `padding`. */
  truncation: JsonObject | null;
  padding: JsonObject | null;
}

export const PLAIN_BPE: BpeSettings = {
  unkId: null,
  fuseUnk: false,
  byteFallback: false,
  ignoreMerges: false,
  subwordPrefix: "",
  wordSuffix: "",
  truncation: null,
  padding: null,
};

/** All there is to a tokenizer, whichever format it came from. Never changed once made. */
export interface Model extends BpeSettings {
  pipeline: Pipeline;
  /**
   * Each id's token as tokenizer.json spells it: in stand-in characters under `bytes`, but for the
   * added tokens. Some vocabularies leave ids unused.
   */
  tokens: (string | undefined)[];
  /** Left id, right id and resulting id of each merge, in rank order. */
  merges: Uint32Array;
  /** Only where merges share a rank, and the leftmost then wins. Any others have their index. */
  ranks?: Uint32Array;
  added: AddedToken[];
  /** Ids from here on are added tokens that `model.vocab` does not list. */
  listedSize: number;
  /** The content of tokenizer_config.json. */
  config: JsonObject;
  /** The `.model` file that goes with it. */
  sentencepiece?: PieceModel;
  /** Whether it came from that file alone, and so decodes as SentencePiece does. */
  decodesAsPieces?: true;
}

export function specialToken(id: number, content: string): AddedToken {
  const flags = { singleWord: false, lstrip: false, rstrip: false, normalized: false };
  return { id, content, special: true, ...flags };
}

export function specialIds({ added }: Model): Set<number> {
  return new Set(added.filter(({ special }) => special).map(({ id }) => id));
}

/** The ids that are in use, in rising order. */
export function idsOf({ tokens }: Model): number[] {
  return [...tokens.keys()].filter((id) => tokens[id] !== undefined);
}

export function idsByToken(tokens: Model["tokens"]): Map<string, number> {
  const ids = new Map<string, number>();
  for (const [id, token] of tokens.entries()) if (token !== undefined) ids.set(token, id);
  return ids;
}

/** Calls `visit` with each merge, in rank order. */
export function forEachMerge(
  { merges }: Pick<Model, "merges">,
  visit: (left: number, right: number, result: number) => void,
): void {
  for (let i = 0; i < merges.length; i += 3) {
    visit(merges[i], merges[i + 1], merges[i + 2]);
  }
}

/** Gives each pair of ids the next free id, after all the others. */
export function appendMerges(
  base: Pick<Model, "tokens" | "merges">,
  pairs: ArrayLike<number>,
): Pick<Model, "tokens" | "merges" | "listedSize"> {
  const tokens = base.tokens.slice();
  const merges = new Uint32Array(base.merges.length + (pairs.length / 2) * 3);
  merges.set(base.merges);
  for (let i = 0, at = base.merges.length; i < pairs.length; i += 2) {
    const left = pairs[i];
    const right = pairs[i + 1];
    merges[at++] = left;
    merges[at++] = right;
    merges[at++] = tokens.length;
    tokens.push((tokens[left] as string) + tokens[right]);
  }
  return { tokens, merges, listedSize: tokens.length };
}

export function hasAffixes({ subwordPrefix, wordSuffix }: Model): boolean {
  return subwordPrefix !== "" || wordSuffix !== "";
}
