// When training follows SentencePiece's rules, and with which settings: under `sentencepiece`, or
// with a `base` or `like` that is such a tokenizer.
import type { TrainingOptions } from "../learn/settings.ts";
import { invalidOption } from "../option.ts";
import { splitComponent } from "../pipeline/components/split.ts";
import { PRE_TOKENIZERS } from "../pipeline/components.ts";
import { type StoredPipeline, storedPipeline } from "../pipeline/pipeline.ts";
import { componentsOf, sequenceOf } from "../pipeline/sequence.ts";
import { isEdit, stagesOf } from "../pipeline/stages.ts";
import { fallbackIds } from "../tokenizer/alphabet.ts";
import { createTextEditor } from "../tokenizer/chunker.ts";
import type { Model } from "../tokenizer/model.ts";
import type { WordSettings } from "../words/settings.ts";
import { isolate } from "../words/splits.ts";
import { PIECE_SWITCHES, type PieceSettings, settingsOfSwitches } from "./options.ts";
import { BYTE_PIECES, LLAMA_TRAINER, META_SPACE } from "./pieces.ts";
import { spacingOf } from "./pipeline.ts";

const NOT_WITH_SENTENCEPIECE = ["pattern", "regex", "digits", "normalize"];

/** Spells out what `sentencepiece` implies for a new tokenizer, above all the order of its ids. */
export function withMetaPieces(options: TrainingOptions): TrainingOptions {
  const clash = Object.entries(options).find(([name, value]) =>
    name === "alphabet" ? value === "bytes" : value && NOT_WITH_SENTENCEPIECE.includes(name),
  )?.[0];
  if (clash) {
    const hint =
      "leave it out: SentencePiece takes the text's own characters, and splits at spaces";
    throw invalidOption(`\`${clash}\` cannot be used with \`sentencepiece\``, hint, clash);
  }
  const { unkPiece, bosPiece, eosPiece } = LLAMA_TRAINER;
  const { unkToken = unkPiece, bosToken = bosPiece, eosToken = eosPiece, padToken } = options;
  const { specials = [], added = [] } = options;
  const roles = { unkToken, bosToken, eosToken };
  // Their own checks say what is wrong with them.
  if (!Array.isArray(specials) || !Array.isArray(added)) return options;
  const byte = [...Object.values(roles), ...specials, ...added].find((token) =>
    BYTE_PIECES.includes(token),
  );
  if (byte) throw invalidOption(`${JSON.stringify(byte)} is a byte piece`, "choose another token");
  return {
    ...options,
    ...roles,
    alphabet: "chars",
    specials: [...new Set([...Object.values(roles), ...(padToken ? [padToken] : []), ...specials])],
    added: added.map((token) => token?.replaceAll?.(" ", META_SPACE) ?? token),
  };
}

/** Undefined if training does not follow SentencePiece. `inherited` is the `base` or the `like`. */
export function pieceSettings(
  options: TrainingOptions,
  inherited: Model | undefined,
): PieceSettings | undefined {
  const isPieces = inherited ? hasPieces(inherited) : options.sentencepiece;
  if (!isPieces) {
    if (inherited && options.sentencepiece) throw doesNotSuit("sentencepiece", options);
    const name = ([...PIECE_SWITCHES, "maxTokenChars"] as const).find(
      (each) => (options[each] ?? null) !== null,
    );
    if (name) throw needsSentencePiece(name);
    return undefined;
  }
  if (!inherited) return settingsOfSwitches(options);
  const { trainer = LLAMA_TRAINER } = inherited.sentencepiece ?? {};
  const own = {
    prefixSpace: edited(inherited, "a") !== "a",
    byteFallback: fallbackIds(inherited).size > 0,
    splitDigits: trainer.splitDigits,
    splitScripts: trainer.splitByUnicodeScript,
  };
  const settings = settingsOfSwitches(options, own);
  for (const name of ["prefixSpace", "byteFallback"] as const) {
    if (settings[name] !== own[name]) throw doesNotSuit(name, options);
  }
  return settings;
}

/** How words are counted for a `base` or `like` that follows SentencePiece. */
export function pieceWords(
  model: Model,
  settings: PieceSettings,
): StoredPipeline & Pick<WordSettings, "sentencepiece"> {
  const { normalizer, pre_tokenizer } = model.pipeline;
  if (stagesOf(model.pipeline).splits.length > 0) return storedPipeline(model.pipeline);
  const onlyEscapes =
    normalizer === null || spacingOf(normalizer)?.removeExtraWhitespaces === false;
  if (onlyEscapes && edited(model, "a b").endsWith(`a${META_SPACE}b`)) {
    return { pattern: null, regex: null, normalize: null, sentencepiece: settings };
  }
  // Any other edits have to run, and a whole document is too long a word.
  const atSpaces = splitComponent(isolate(`[ ${META_SPACE}]+[^ ${META_SPACE}]*`));
  const steps = [...componentsOf(pre_tokenizer, PRE_TOKENIZERS), atSpaces];
  return storedPipeline({ normalizer, pre_tokenizer: sequenceOf(steps, PRE_TOKENIZERS) });
}

export function needsSentencePiece(name: string): Error {
  const hint = "pass `sentencepiece`, or leave it out";
  return invalidOption(`\`${name}\` is for \`sentencepiece\``, hint, name);
}

function hasPieces(model: Model): boolean {
  const { alphabet, splits } = stagesOf(model.pipeline);
  const escapesSpaces = splits.length === 0 && spacingOf(model.pipeline.normalizer) !== undefined;
  return alphabet === "chars" && (escapesSpaces || fallbackIds(model).size > 0);
}

function edited({ pipeline }: Model, text: string): string {
  const { normalizers, steps } = stagesOf(pipeline);
  return createTextEditor([...normalizers, ...steps.filter(isEdit)])(text);
}

function doesNotSuit(name: string, options: TrainingOptions): Error {
  const source = options.base ? "base" : "like";
  const hint = `\`${source}\` decides that: leave the option out`;
  return invalidOption(`\`${name}\` does not suit \`${source}\``, hint, name);
}
