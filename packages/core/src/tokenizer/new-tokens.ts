import { PairmillError } from "../error.ts";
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

/** The tokens of the new merges. Only new added tokens may follow them. */
export function newTokensOf(base: Model, extended: Model): NewToken[] {
  const baseSize = base.tokens.length;
  const added: NewToken[] = [];
  const oldIdsOf = (id: number): number[] => added[id - baseSize]?.oldIds ?? [id];
  forEachMerge({ merges: extended.merges.subarray(base.merges.length) }, (left, right, id) => {
    const token = extended.tokens[id] as string;
    added.push({ id, token, oldIds: [...oldIdsOf(left), ...oldIdsOf(right)] });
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
