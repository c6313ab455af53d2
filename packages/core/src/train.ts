import { addCounts } from "./counts/add-counts.ts";
import { MAX_BATCH_BYTES, WordCounter } from "./counts/word-counter.ts";
import { PairmillError } from "./error.ts";
import type { ExtendOptions } from "./learn/base.ts";
import { learn } from "./learn/learn.ts";
import { type LearnOptions, trainSettings } from "./learn/settings.ts";
import { Pacer } from "./pacer.ts";
import { tokenizerFromLearned } from "./tokenizer/from-learned.ts";
import { batchOf } from "./tokenizer/input.ts";
import type { Tokenizer } from "./tokenizer/tokenizer.ts";
import type { Batch } from "./words/batch.ts";
import { createCutTest } from "./words/cuts.ts";
import type { WordOptions, WordSettings } from "./words/settings.ts";

/** Documents, as strings or as UTF-8. */
export type Texts = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

/** Bytes of text counted, whose total is not known; then merges learned. */
export interface TrainProgress {
  phase: "count" | "learn";
  /** Bytes of text in `count`, and merges in `learn`. */
  done: number;
  /** Null while counting. */
  total: number | null;
}

/** The options of {@link train}. */
export interface TrainOptions extends WordOptions, LearnOptions, ExtendOptions {
  /** Stops training, which then throws the signal's reason. */
  signal?: AbortSignal;
  /** Told how training is going, several times a second. */
  onProgress?(progress: TrainProgress): void;
}

const BATCH_BYTES = 1 << 18;
const BATCH_DOCUMENTS = 1 << 14;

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
    throw new PairmillError("INVALID_OPTION", "train takes a list of texts, not one text", {
      hint: "write train([text])",
    });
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
  return tokenizerFromLearned(learned, settings.base);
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

/** Packs short documents together, and cuts long ones where that changes no word. */
async function* batchesOf(texts: Texts, words: WordSettings): AsyncGenerator<Batch> {
  const isCut = createCutTest(words);
  const bytes = new Uint8Array(2 * BATCH_BYTES);
  const ends = new Uint32Array(BATCH_DOCUMENTS);
  let length = 0;
  let documents = 0;
  let index = 0;
  for await (const text of texts) {
    let rest = utf8Of(text, index++);
    while (rest.length > BATCH_BYTES) {
      let cut = BATCH_BYTES;
      while (cut < rest.length && !isCut(rest, cut)) cut++;
      if (cut > MAX_BATCH_BYTES) {
        throw new PairmillError(
          "LIMIT_EXCEEDED",
          `text ${index - 1} runs for over 1 GiB with no place to cut it`,
          {
            hint: "give it as several texts",
          },
        );
      }
      yield { bytes: rest.subarray(0, cut), ends: Uint32Array.of(cut) };
      rest = rest.subarray(cut);
    }
    bytes.set(rest, length);
    ends[documents++] = length += rest.length;
    if (length < BATCH_BYTES && documents < BATCH_DOCUMENTS) continue;
    yield { bytes: bytes.subarray(0, length), ends: ends.subarray(0, documents) };
    length = documents = 0;
  }
  yield { bytes: bytes.subarray(0, length), ends: ends.subarray(0, documents) };
}

function utf8Of(text: string | Uint8Array, index: number): Uint8Array {
  try {
    return batchOf(text).bytes;
  } catch (cause) {
    if (!(cause instanceof PairmillError)) throw cause;
    const hint =
      cause.code === "INVALID_TEXT" ? cause.hint : "pass the text of each record, not the record";
    throw new PairmillError(cause.code, `text ${index}: ${cause.message}`, { hint, cause });
  }
}
