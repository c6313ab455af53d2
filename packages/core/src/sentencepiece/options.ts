import { type OptionTable, option } from "../option-table.ts";
import type { Separation } from "./characters.ts";

/** Training by the BPE rules of SentencePiece. The defaults are those of Llama 2 and Mistral. */
export interface SentencePieceOptions {
  /** Learns the pieces that `sentencepiece` would, from each document as a sentence. */
  sentencepiece?: boolean;
  /** For `sentencepiece`: each digit is a piece of its own. Default: true. */
  splitDigits?: boolean;
  /** For `sentencepiece`: no piece mixes scripts, such as letters and punctuation. Default: true. */
  splitScripts?: boolean;
  /** For `sentencepiece`: puts `▁` before each text. Default: true. */
  prefixSpace?: boolean;
  /** For `sentencepiece`: a character outside the alphabet is its bytes, not unknown. Default: true. */
  byteFallback?: boolean;
}

export const SENTENCEPIECE_OPTIONS = {
  sentencepiece: option.switch("train by SentencePiece's BPE rules, and write tokenizer.model too"),
  splitDigits: option.switchedOn("keep each digit apart, with `sentencepiece`"),
  splitScripts: option.switchedOn("keep scripts apart, with `sentencepiece`"),
  prefixSpace: option.switchedOn("put a space before each text, with `sentencepiece`"),
  byteFallback: option.switchedOn("encode a rare character as bytes, with `sentencepiece`"),
} satisfies OptionTable<SentencePieceOptions>;

/** `SentencePieceOptions`, complete. Plain JSON. */
export interface PieceSettings extends Separation {
  prefixSpace: boolean;
  byteFallback: boolean;
}

const LLAMA_SETTINGS: PieceSettings = {
  prefixSpace: true,
  byteFallback: true,
  splitDigits: true,
  splitScripts: true,
};

export const PIECE_SWITCHES = Object.keys(LLAMA_SETTINGS) as (keyof PieceSettings)[];

export function settingsOfSwitches(
  options: SentencePieceOptions,
  defaults: PieceSettings = LLAMA_SETTINGS,
): PieceSettings {
  const settings = { ...defaults };
  for (const name of PIECE_SWITCHES) settings[name] = Boolean(options[name] ?? defaults[name]);
  return settings;
}

/** The options that give these settings. Defaults are left out. */
export function switchesOf(settings: PieceSettings): SentencePieceOptions {
  const off = PIECE_SWITCHES.filter((name) => !settings[name]).map((name) => [name, false]);
  return { sentencepiece: true, ...Object.fromEntries(off) };
}
