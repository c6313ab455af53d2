import { type OptionTable, option } from "../option-table.ts";
import type { Separation } from "./characters.ts";

/** Training by the BPE rules of SentencePiece. The defaults are those of Llama 2 and Mistral. */
export interface SentencePieceOptions {
  /** Learns the pieces that `sentencepiece` would, from each document as a sentence. */
  sentencepiece?: boolean;
  /** For `sentencepiece`: lets a piece hold digits. */
  noSplitDigits?: boolean;
  /** For `sentencepiece`: lets a piece mix scripts, such as letters and punctuation. */
  noSplitScripts?: boolean;
  /** For `sentencepiece`: puts no `▁` before each text. */
  noPrefixSpace?: boolean;
  /** For `sentencepiece`: a character outside the alphabet is the unknown token, not its bytes. */
  noByteFallback?: boolean;
}

export const SENTENCEPIECE_OPTIONS = {
  sentencepiece: option.switch("train by SentencePiece's BPE rules, and write tokenizer.model too"),
  noSplitDigits: option.switch("with `sentencepiece`, let a piece hold digits"),
  noSplitScripts: option.switch("with `sentencepiece`, let a piece mix scripts"),
  noPrefixSpace: option.switch("with `sentencepiece`, put no space before each text"),
  noByteFallback: option.switch(
    "with `sentencepiece`, encode a rare character as unknown, not as bytes",
  ),
} satisfies OptionTable<SentencePieceOptions>;

export const SENTENCE_SWITCHES = [
  "noSplitDigits",
  "noSplitScripts",
  "noPrefixSpace",
  "noByteFallback",
] as const;

/** `SentencePieceOptions`, complete. Plain JSON. */
export interface PieceSettings extends Separation {
  prefixSpace: boolean;
  byteFallback: boolean;
}

export function settingsOfSwitches(options: SentencePieceOptions): PieceSettings {
  return {
    prefixSpace: !options.noPrefixSpace,
    byteFallback: !options.noByteFallback,
    splitDigits: !options.noSplitDigits,
    splitScripts: !options.noSplitScripts,
  };
}

/** The options that give these settings. Those that are off are left out. */
export function switchesOf(settings: PieceSettings): SentencePieceOptions {
  return {
    sentencepiece: true,
    ...(!settings.splitDigits && { noSplitDigits: true }),
    ...(!settings.splitScripts && { noSplitScripts: true }),
    ...(!settings.prefixSpace && { noPrefixSpace: true }),
    ...(!settings.byteFallback && { noByteFallback: true }),
  };
}
