import { formatCount } from "../../format.ts";
import { invalidOption } from "../../option.ts";
import type { LearnSettings, TrainingOptions, TrainSettings } from "../settings.ts";

const MAX_TOKEN_WORDS = 4;

const CONFLICTS = {
  base: "`base` keeps its pre-tokenizer, and superwords need their own",
  like: "`like` keeps its pre-tokenizer, and superwords need their own",
  sentencepiece: "SentencePiece ends a piece at every space",
} as const;

/** Checks the options for superwords, and fills in their default. */
export function checkSuperwords(learning: LearnSettings, options: TrainingOptions): void {
  if (!learning.superwords) {
    // Off has one spelling, and so one key in a checkpoint.
    learning.superwords = null;
    if (learning.maxTokenWords === null) return;
    const hint = "say how many merges may span words, or leave it out";
    throw invalidOption("`maxTokenWords` needs `superwords`", hint, "maxTokenWords");
  }
  learning.maxTokenWords ??= MAX_TOKEN_WORDS;
  for (const [name, reason] of Object.entries(CONFLICTS)) {
    if (!options[name as keyof typeof CONFLICTS]) continue;
    const problem = `\`superwords\` and \`${name}\` cannot be used together`;
    throw invalidOption(problem, `${reason}: leave one of them out`, "superwords");
  }
  if (options.pattern === "whitespace" && learning.alphabet === "chars") {
    throw invalidOption(
      "`superwords` need spaces, which the whitespace pattern keeps out of the chars alphabet",
      "choose another `pattern`, or the bytes alphabet",
      "superwords",
    );
  }
}

/** Refuses superwords that leave no room for the `least` tokens that come before any merge. */
export function checkRoomForSuperwords(superwords: number, vocabSize: number, least: number): void {
  if (vocabSize - superwords >= least) return;
  throw invalidOption(
    `a vocabulary of ${formatCount(vocabSize)} has room for ${formatCount(vocabSize - least)} merges, not for ${formatCount(superwords)} \`superwords\``,
    "they count within `vocabSize`, and a fifth of it is a good number",
    "superwords",
  );
}

/** The settings of the merges that come before the superwords, as of a run that has none. */
export function beforeSuperwords(settings: TrainSettings): TrainSettings {
  const { vocabSize, superwords } = settings.learning;
  if (!superwords) return settings;
  const plain = { vocabSize: vocabSize - superwords, superwords: null, maxTokenWords: null };
  return { ...settings, learning: { ...settings.learning, ...plain }, superwordsLeft: superwords };
}
