import { BlockReader, type Counts } from "../counts/block.ts";
import type { Group } from "../learn/histogram.ts";
import { Pacer } from "../pacer.ts";
import { pipelineFor } from "../pipeline/pipeline.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { META_SPACE } from "../sentencepiece/pieces.ts";
import { Encoder } from "../tokenizer/encoder.ts";
import type { Model } from "../tokenizer/model.ts";
import { newTokensOf } from "../tokenizer/new-tokens.ts";
import type { WordSettings } from "../words/settings.ts";

/** The compression of a corpus before and after extending or pruning a tokenizer. */
export interface CompressionGain {
  /** With the tokenizer that was given. */
  bytesPerTokenBefore: number;
  /** With the new one. */
  bytesPerTokenAfter: number;
}

/** Some words' bytes, and their tokens before and after extending. These add up. */
export type ExtensionTotals = Record<"bytes" | "before" | "after", number>;

/** A word has one token more than it has pairs, and the learner counts those anyway. */
export function totalsFromPairs(groups: Group[], before: number, after: number): ExtensionTotals {
  const sum = (key: "words" | "bytes"): number =>
    groups.reduce((total, group) => total + group.count * group[key], 0);
  return { bytes: sum("bytes"), before: sum("words") + before, after: sum("words") + after };
}

/** For each id of an extended tokenizer, and one for what it lacks: how many the base needs for it. */
export function idsInBase(base: Model, model: Model): Uint32Array {
  const idsBefore = new Uint32Array(model.tokens.length + 1).fill(1);
  for (const { id, oldIds } of newTokensOf(base, model)) idsBefore[id] = oldIds.length || 1;
  return idsBefore;
}

/** One pass is enough, since the base would give each new token's old ids in its place. */
export async function extensionTotals(
  counts: Counts,
  model: Model,
  idsBefore: Uint32Array,
  words: WordSettings,
): Promise<ExtensionTotals> {
  const encoder = wordEncoder(model, words);
  const pacer = new Pacer();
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
    const chunks = { bytes: text.subarray(0, length), ends: Uint32Array.from(wordEnds) };
    const { ids, ends } = encoder.encodeChunks(chunks);
    for (let word = 0, at = 0; word < ends.length; word++) {
      after += weights[word] * (ends[word] - at);
      while (at < ends[word]) before += weights[word] * idsBefore[ids[at++]];
    }
    if (pacer.isDue) await pacer.pause();
  }
  return { bytes, before, after };
}

/** No word comes twice, so its cache is small. A symbol without an id costs one token. */
function wordEncoder(model: Model, words: WordSettings): Encoder {
  // SentencePiece's words are counted with their spaces.
  const tokens = words.sentencepiece
    ? model.tokens.map((token) => token?.replaceAll(META_SPACE, " "))
    : model.tokens;
  const unsplit = { pattern: null, regex: null, normalize: null };
  const pipeline = pipelineFor(unsplit, alphabetOf(model.pipeline));
  return new Encoder(
    { ...model, tokens, pipeline, unkId: model.unkId ?? model.tokens.length },
    { windowBytes: 1 << 16, cacheBucketBits: 12 },
  );
}
