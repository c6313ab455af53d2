import { addCounts } from "./counts/add-counts.ts";
import { WordCounter } from "./counts/word-counter.ts";
import { finishTokenizer } from "./finish/finish.ts";
import type { FinishOptions } from "./finish/options.ts";
import type { ExtendOptions } from "./learn/base.ts";
import { type LearnState, learn } from "./learn/learn.ts";
import type { LikeOptions } from "./learn/like.ts";
import { memoryStore } from "./learn/passes/memory-store.ts";
import { type LearnOptions, trainSettings } from "./learn/settings.ts";
import {
  checkSameText,
  learnSuperwords,
  type TextSource,
} from "./learn/superwords/learn-superwords.ts";
import { beforeSuperwords } from "./learn/superwords/settings.ts";
import { TextCounter, type TextPass } from "./learn/superwords/text-counter.ts";
import { invalidOption } from "./option.ts";
import { Pacer } from "./pacer.ts";
import { batchesOf, type Texts } from "./texts.ts";
import { tokenizerFromLearned } from "./tokenizer/from-learned.ts";
import type { Tokenizer } from "./tokenizer/tokenizer.ts";
import type { WordOptions, WordSettings } from "./words/settings.ts";

/**
 * How far training has come: first the bytes of text counted, then the merges learned. With
 * `superwords`, the text is counted again before those are learned.
 */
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
  const { superwords, vocabSize: wanted } = settings.learning;
  if (superwords) checkRereadable(texts);
  const { signal, onProgress } = options;
  const onMerges = ({ merges, vocabSize }: LearnState): void => {
    const done = merges.length / 2;
    onProgress?.({ phase: "learn", done, total: done + wanted - vocabSize });
  };
  const { runs, bytes } = await count(texts, settings.words, undefined, options);
  let learned = await learn(addCounts(runs.splice(0)), beforeSuperwords(settings), {
    signal,
    onMerges,
  });
  if (superwords) {
    const text: TextSource = {
      unit: 1,
      async count(words, pass) {
        const again = await count(texts, words, pass, options);
        checkSameText(bytes, again.bytes, REREADABLE_HINT);
        return () => addCounts(again.runs);
      },
    };
    const store = memoryStore(new Pacer(signal), Number.POSITIVE_INFINITY);
    learned = await learnSuperwords(text, learned, settings, { store, onMerges });
  }
  return finishTokenizer(tokenizerFromLearned(learned, settings.base), settings.finish);
}

const REREADABLE_HINT =
  "pass an array, or an object whose iterator method gives the same texts at each call";

/** An iterator, a web stream and a stream of Node's are each used up by one reading. */
function checkRereadable(texts: Texts): void {
  if (!["next", "getReader", "pipe"].some((method) => method in Object(texts))) return;
  const problem = "`superwords` reads the texts several times, and these can be read only once";
  throw invalidOption(problem, REREADABLE_HINT, "superwords");
}

/** Counts the words, or what a pass asks for. There is one sorted run, unless a table fills. */
async function count(
  texts: Texts,
  words: WordSettings,
  pass: TextPass | undefined,
  options: TrainOptions,
): Promise<{ runs: Uint8Array[][]; bytes: number }> {
  const pacer = new Pacer(options.signal);
  const counter = pass ? new TextCounter(words, pass) : new WordCounter(words);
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
  return { runs, bytes: done };
}
