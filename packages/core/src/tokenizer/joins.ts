// A SentencePiece tokenizer splits nothing, and one with superwords little, so a whole document may
// be one word, which no cache helps.
// But no token forms across two neighbouring symbols unless some merge has a left part that ends
// with the first and a right part that starts with the second. Everywhere else the word can be cut,
// and its parts encoded apart, with the same ids.
import type { Edit } from "../pipeline/component.ts";
import { isEdit, stagesOf } from "../pipeline/stages.ts";
import { charStart, codePointAt, encodeUtf8, isContinuation } from "../unicode/utf8.ts";
import { oneDocument } from "../words/batch.ts";
import {
  addBytePair,
  type BytePairs,
  firstByteOf,
  lastByteOf,
  noBytePairs,
} from "../words/byte-pairs.ts";
import type { CutTest } from "../words/cuts.ts";
import { builtInOf } from "../words/patterns.ts";
import { createRegexSplitter } from "../words/regex.ts";
import { fallbackIds, symbolIds } from "./alphabet.ts";
import { forEachMerge, hasAffixes, type Model } from "./model.ts";

/** The pairs of symbols that merges join. assembly/encode/joins.ts makes the same test. */
export interface Joins {
  /** One bit for each hash of a pair. A collision only costs a cut. */
  bits: Uint8Array;
  /** Whether every character has ids of its own. Unknown ones may be fused, so they stay together. */
  knowsAll: boolean;
  canCut(left: number, right: number): boolean;
  /** The same for a position in edited text, if nothing splits it. */
  isCut: CutTest;
  /** If something does: the last and first byte of each such pair, for `createCutTest`. */
  joinedBytes: BytePairs | undefined;
  /**
   * Set if the last edit only turns spaces into one symbol, such as "▁". It is much faster to skip
   * that edit, and give a space the id of the symbol.
   */
  spaceAlias: { edit: Edit; symbol: number; id: number } | undefined;
}

export const SPACE = 0x20;
const HASH_BITS = 21;
const NONE = -1;

/** As in assembly/encode/joins.ts. A script's pairs with one left symbol share a cache line or two. */
function hashOf(left: number, right: number): number {
  return ((Math.imul(left, 0x9e3779b1) >>> (32 - HASH_BITS)) + right) & ((1 << HASH_BITS) - 1);
}

/** Undefined if the kernel splits the text into short words anyway, or if ids depend on where a word ends. */
export function joinsOf(model: Model): Joins | undefined {
  const { splits, alphabet } = stagesOf(model.pipeline);
  if (model.ignoreMerges || hasAffixes(model)) return undefined;
  if (splits.length > 0 && !hasLongWords(model)) return undefined;
  const symbols = symbolIds(model);
  const fallbacks = fallbackIds(model);
  const placeholders = new Set([...fallbacks.values(), model.unkId]);
  const idsByChar = new Map([...symbols].map(([symbol, id]) => [model.tokens[id], symbol]));
  // Only tokens that are spelled in the alphabet ever form.
  const firsts = Int32Array.from(
    model.tokens,
    (token = "") => idsByChar.get(firstChar(token)) ?? NONE,
  );
  const lasts = Int32Array.from(
    model.tokens,
    (token = "") => idsByChar.get(lastChar(token)) ?? NONE,
  );
  const spaceAlias = splits.length === 0 ? spaceAliasOf(model, symbols) : undefined;
  if (spaceAlias) symbols.set(SPACE, spaceAlias.id);
  const spellingsOf = (symbol: number): number[] =>
    symbol === spaceAlias?.symbol ? [symbol, SPACE] : [symbol];
  const bits = new Uint8Array(1 << (HASH_BITS - 3));
  const joinedBytes = splits.length > 0 ? noBytePairs() : undefined;
  let mergesPlaceholders = false;
  forEachMerge(model, (left, right) => {
    mergesPlaceholders ||= placeholders.has(left) || placeholders.has(right);
    for (const last of spellingsOf(lasts[left])) {
      for (const first of spellingsOf(firsts[right])) {
        const hash = hashOf(last, first);
        bits[hash >> 3] |= 1 << (hash & 7);
        if (!joinedBytes || last === NONE || first === NONE) continue;
        if (alphabet === "bytes") addBytePair(joinedBytes, last, first);
        else addBytePair(joinedBytes, lastByteOf(last), firstByteOf(first));
      }
    }
  });
  // The spelling of the unknown token or of a byte token does not tell which characters it is for.
  if (mergesPlaceholders) return undefined;
  const knowsAll = fallbacks.size === 256;
  const canCut = (left: number, right: number): boolean => {
    const hash = hashOf(left, right);
    return ((bits[hash >> 3] >> (hash & 7)) & 1) === 0 && (knowsAll || symbols.has(right));
  };
  const isCut: CutTest = (bytes, at) => {
    if (alphabet === "bytes") return canCut(bytes[at - 1], bytes[at]);
    if (isContinuation(bytes[at])) return false;
    return canCut(codePointAt(bytes, charStart(bytes, at - 1)), codePointAt(bytes, at));
  };
  return { bits, knowsAll, canCut, isCut, joinedBytes, spaceAlias };
}

/** Whether the splits leave spaces inside words, and each character's ids depend on it alone. */
function hasLongWords({ pipeline, fuseUnk, byteFallback }: Model): boolean {
  const { steps, splits } = stagesOf(pipeline);
  if (fuseUnk || byteFallback || steps.length > 0 || builtInOf(splits)) return false;
  if (splits.some(({ behavior, standIns }) => behavior === "Removed" || standIns)) return false;
  return createRegexSplitter(splits)(oneDocument(encodeUtf8("a b"))).ends.length === 1;
}

function spaceAliasOf({ pipeline }: Model, symbols: Map<number, number>): Joins["spaceAlias"] {
  const { normalizers, steps, alphabet } = stagesOf(pipeline);
  const edit = steps.at(-1) ?? normalizers.at(-1);
  if (alphabet !== "chars" || !edit || !isEdit(edit) || edit.eliminates !== " ") return undefined;
  const [char = "", another] = edit.substitute ?? "";
  const symbol = char.codePointAt(0) ?? NONE;
  const id = symbols.get(symbol);
  return id === undefined || another ? undefined : { edit, symbol, id };
}

function firstChar(token: string): string {
  return token.slice(0, (token.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
}

function lastChar(token: string): string {
  return token.slice((token.codePointAt(token.length - 2) ?? 0) > 0xffff ? -2 : -1);
}
