// Converts between merges files and tokenizers, for `load` and `save`.
import { PairmillError, type Tokenizer } from "@pairmill/core";
import {
  finishTokenizer,
  learningStart,
  startSize,
  type TrainingOptions,
  type TrainSettings,
  tokenizerFromLearned,
  trainSettings,
} from "@pairmill/core/internal";
import { keyOf, storedSettings } from "@pairmill/stream/internal";
import { mergesDifferences } from "./fit.ts";
import { vocabSizeOf } from "./merges-file.ts";
import type { MergesStore } from "./merges-store.ts";

export async function loadSnapshot(
  store: MergesStore,
  options: TrainingOptions | undefined,
): Promise<Tokenizer | undefined> {
  const wanted = options && trainSettings(options);
  const { files, problems } = await store.readAll();
  const stored = wanted && storedSettings(wanted);
  // The merges of an extension make no tokenizer without their base.
  const file = files.find(({ settings }) =>
    stored ? mergesDifferences(settings, stored).length === 0 : !settings.learning.base,
  );
  if (!file) {
    if (problems.length === 0) return undefined;
    if (problems[0].code === "UNSUPPORTED") throw problems[0];
    throw new PairmillError("CORRUPT_FILE", problems[0].message, {
      hint: "run the training again, which redoes the lost work",
    });
  }
  const { words, roles, learning, base, finish } = wanted ?? file.settings;
  if (wanted?.base) {
    const chars = file.chars?.slice(0, learning.vocabSize - startSize(wanted, null)) ?? null;
    const merges = file.merges.slice(0, 2 * (learning.vocabSize - startSize(wanted, chars)));
    return finishTokenizer(
      tokenizerFromLearned({ words, roles, learning, chars, merges }, base),
      finish,
    );
  }
  const learned = tokenizerFromLearned({
    words,
    roles,
    learning,
    chars: file.chars,
    merges: file.merges,
  });
  const tokenizer = finishTokenizer(learned, finish);
  const { vocabSize = Number.POSITIVE_INFINITY } = options ?? {};
  return vocabSize < tokenizer.vocabSize ? tokenizer.truncate(vocabSize) : tokenizer;
}

export async function saveSnapshot(
  store: MergesStore,
  tokenizer: Tokenizer,
  settings: TrainSettings,
): Promise<void> {
  const { alphabet, symbols, merges: triples } = learningStart(tokenizer);
  const { words, roles, learning } = settings;
  const chars = alphabet === "chars" ? [...symbols.keys()] : null;
  // SentencePiece's alphabet has the last ids, and is learned before the merges.
  const [first, moved] = [startSize(settings, []), learning.sentencepiece ? symbols.size : 0];
  const learnedId = (id: number): number =>
    id < first ? id : first + ((id - first + moved) % (tokenizer.vocabSize - first));
  const merges = triples.filter((_, i) => i % 3 !== 2).map(learnedId);
  const isInOrder = vocabSizeOf({ settings, chars, merges }) === tokenizer.vocabSize;
  const isSame =
    isInOrder &&
    alphabet === learning.alphabet &&
    JSON.stringify(tokenizerFromLearned({ words, roles, learning, chars, merges })) ===
      JSON.stringify(tokenizer);
  if (!isSame) {
    throw new PairmillError("MISMATCH", "the tokenizer was not trained with these options", {
      hint: "pass the options that trained it; saveTokenizer writes any tokenizer",
    });
  }
  const family = keyOf(["saved", words, { ...learning, vocabSize: null }]);
  const identity = { key: keyOf([family, chars, merges]), family, settings };
  await store.save(identity, { chars, merges, distinctWords: 0, isExhausted: false });
}
