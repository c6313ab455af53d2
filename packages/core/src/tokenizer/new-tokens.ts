import { BlockReader, type Counts } from "../counts/block.ts";
import { PairmillError } from "../error.ts";
import { Pacer } from "../pacer.ts";
import { Encoder } from "./encoder.ts";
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

/** What extending gained, on the words that were counted. */
export interface CompressionGain {
  /** With the base. */
  bytesPerTokenBefore: number;
  /** With the added tokens too. */
  bytesPerTokenAfter: number;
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
  return newTokensOf(modelOf(base), modelOf(extended));
}

function newTokensOf(base: Model, extended: Model): NewToken[] {
  const baseSize = base.tokens.length;
  const added: NewToken[] = [];
  const oldIdsOf = (id: number): number[] => added[id - baseSize]?.oldIds ?? [id];
  forEachMerge({ merges: extended.merges.subarray(base.merges.length) }, (left, right, id) => {
    const token = extended.tokens[id] as string;
    added.push({ id, token, oldIds: [...oldIdsOf(left), ...oldIdsOf(right)] });
  });
  const isExtension =
    baseSize + added.length === extended.tokens.length &&
    added.every(({ id }, index) => id === baseSize + index) &&
    base.tokens.every((token, id) => token === extended.tokens[id]);
  if (isExtension) return added;
  throw new PairmillError("MISMATCH", "the tokenizer does not extend this base", {
    hint: "give the base that it was trained with",
  });
}

/** One pass is enough, since the base would give each new token's old ids in its place. */
export async function compressionOn(
  counts: Counts,
  base: Model,
  extended: Tokenizer,
  signal?: AbortSignal,
): Promise<CompressionGain> {
  const model = modelOf(extended);
  const idsBefore = new Uint32Array(model.tokens.length + 1).fill(1);
  for (const { id, oldIds } of newTokensOf(base, model)) idsBefore[id] = oldIds.length;
  const encoder = wordEncoder(model);
  const pacer = new Pacer(signal);
  let [bytes, before, after] = [0, 0, 0];
  for await (const block of counts) {
    const text = new Uint8Array(block.length);
    const wordEnds: number[] = [];
    const weights: number[] = [];
    let length = 0;
    for (const reader = new BlockReader(block); reader.next(); ) {
      for (let at = reader.start; at < reader.end; ) text[length++] = block[at++];
      wordEnds.push(length);
      weights.push(reader.count);
      bytes += reader.count * (reader.end - reader.start);
    }
    const words = { bytes: text.subarray(0, length), ends: Uint32Array.from(wordEnds) };
    const { ids, ends } = encoder.encodePieces(words);
    for (let word = 0, at = 0; word < ends.length; word++) {
      after += weights[word] * (ends[word] - at);
      while (at < ends[word]) before += weights[word] * idsBefore[ids[at++]];
    }
    if (pacer.isDue) await pacer.pause();
  }
  return { bytesPerTokenBefore: bytes / before, bytesPerTokenAfter: bytes / after };
}

/** No word comes twice, so its cache is small. A symbol without an id costs one token. */
function wordEncoder(model: Model): Encoder {
  // A built-in pattern leaves its own words whole, and a custom regex may not.
  const regex = model.regex && "[\\s\\S]+";
  return new Encoder(
    { ...model, regex, unkId: model.unkId ?? model.tokens.length },
    { windowBytes: 1 << 16, cacheBucketBits: 12 },
  );
}
