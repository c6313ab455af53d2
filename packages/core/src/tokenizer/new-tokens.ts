import { PairmillError } from "../error.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import { fallbackIds } from "./alphabet.ts";
import { forEachMerge, type Model } from "./model.ts";
import { modelOf, type Tokenizer } from "./tokenizer.ts";

/** A token that extending added. */
export interface NewToken {
  id: number;
  /** As `tokenizer.json` spells it. */
  token: string;
  /** The base's ids that it replaces. The mean of their embeddings is a good start for its own. */
  oldIds: number[];
}

/**
 * The tokens that `extended` has beyond its base, in id order.
 *
 * @example
 * ```ts
 * const extended = await train(texts, { base, add: 1000 });
 * for (const { id, token, oldIds } of newTokens(base, extended)) console.log(id, token, oldIds);
 * ```
 */
export function newTokens(base: Tokenizer, extended: Tokenizer): NewToken[] {
  const model = modelOf(extended);
  const merged = newTokensOf(modelOf(base), model);
  const added = model.added
    .filter(({ id }) => id >= base.vocabSize + merged.length)
    .map(({ id, content }) => ({ id, token: content, oldIds: [...base.encode(content)] }));
  return [...merged, ...added];
}

/** The new characters, and the tokens of the new merges. Only new added tokens may follow them. */
export function newTokensOf(base: Model, extended: Model): NewToken[] {
  const baseSize = base.tokens.length;
  const added = newChars(base, extended);
  const oldIdsOf = (id: number): number[] => added[id - baseSize]?.oldIds ?? [id];
  forEachMerge({ merges: extended.merges.subarray(base.merges.length) }, (left, right, id) => {
    const token = extended.tokens[id] as string;
    const [first, second] = [oldIdsOf(left), oldIdsOf(right)];
    const isFused = base.fuseUnk && first.at(-1) === base.unkId && second[0] === base.unkId;
    added.push({ id, token, oldIds: [...first, ...second.slice(Number(isFused))] });
  });
  const following = extended.added.filter(({ id }) => id >= baseSize + added.length);
  const isExtension =
    baseSize + added.length + following.length === extended.tokens.length &&
    added.every(({ id }, index) => id === baseSize + index) &&
    base.tokens.every((token, id) => token === extended.tokens[id]);
  if (isExtension) return added;
  throw new PairmillError("MISMATCH", "the tokenizer does not extend this base", {
    hint: "give the base that it was trained with",
  });
}

/** The base has each as its bytes, or as the unknown token. */
function newChars(base: Model, extended: Model): NewToken[] {
  const bytes = fallbackIds(base);
  const isAdded = new Set(extended.added.map(({ id }) => id));
  const chars: NewToken[] = [];
  for (let id = base.tokens.length; !isAdded.has(id); id++) {
    const token = extended.tokens[id] ?? "";
    if ([...token].length !== 1) break;
    const byteIds = Array.from(encodeUtf8(token), (byte) => bytes.get(byte));
    const oldIds = byteIds.includes(undefined) ? [base.unkId ?? []].flat() : (byteIds as number[]);
    chars.push({ id, token, oldIds });
  }
  return chars;
}
