import { addCounts } from "./counts/add-counts.ts";
import { WordCounter } from "./counts/word-counter.ts";
import { finishTokenizer } from "./finish/finish.ts";
import type { FinishOptions } from "./finish/options.ts";
import type { ExtendOptions } from "./learn/base.ts";
import { learn } from "./learn/learn.ts";
import type { LikeOptions } from "./learn/like.ts";
import { type LearnOptions, trainSettings } from "./learn/settings.ts";
import { invalidOption } from "./option.ts";
import { Pacer } from "./pacer.ts";
import { batchesOf, type Texts } from "./texts.ts";
import { tokenizerFromLearned } from "./tokenizer/from-learned.ts";
import type { Tokenizer } from "./tokenizer/tokenizer.ts";
import type { WordOptions, WordSettings } from "./words/settings.ts";

/** How far training has come: first the bytes of text counted, then the merges learned. */
export interface TrainProgress {
  phase: "count" | "learn";
  /** Bytes of text in `count`, and merges in `learn`. */
  done: number;
  /** Null while counting. */
  total: number | null;
}

/** The options of {@link train}. */
export interface TrainOptions
  extends WordOptions,
    LearnOptions,
    ExtendOptions,
    LikeOptions,
    FinishOptions {
  /** Stops training, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** Called with the progress, several times a second. */
  onProgress?(progress: TrainProgress): void;
}

/**
 * Trains a tokenizer on one thread. Each text is a document, and no word spans two. If the texts run
 * out of pairs, the result's `vocabSize` is smaller than the one asked for.
 *
 * @example
 * ```ts
 * const tokenizer = await train(["low lower lowest", "new newer newest"], { vocabSize: 300 });
 * tokenizer.decode(tokenizer.encode("slower"));
 * ```
 */
export async function train(texts: Texts, options: TrainOptions = {}): Promise<Tokenizer> {
  const settings = trainSettings(options);
  if (typeof texts === "string" || ArrayBuffer.isView(texts)) {
    throw invalidOption("train takes a list of texts, not one text", "write train([text])");
  }
  const runs = await count(texts, settings.words, options);
  const learned = await learn(addCounts(runs), settings, {
    signal: options.signal,
    onMerges: ({ merges, vocabSize }) => {
      const done = merges.length / 2;
      options.onProgress?.({
        phase: "learn",
        done,
        total: done + settings.learning.vocabSize - vocabSize,
      });
    },
  });
  return finishTokenizer(tokenizerFromLearned(learned, settings.base), settings.finish);
}

/** Returns sorted runs of counts: one, unless the words outgrow a table. */
async function count(
  texts: Texts,
  words: WordSettings,
  options: TrainOptions,
): Promise<Uint8Array[][]> {
  const pacer = new Pacer(options.signal);
  const counter = new WordCounter(words);
  const runs: Uint8Array[][] = [];
  const drain = (): number => runs.push(Array.from(counter.drain(), (block) => block.slice()));
  let done = 0;
  for await (const batch of batchesOf(texts, words)) {
    counter.add(batch);
    done += batch.bytes.length;
    if (counter.isFull) drain();
    if (!pacer.isDue) continue;
    options.onProgress?.({ phase: "count", done, total: null });
    await pacer.pause();
  }
  drain();
  return runs;
}
