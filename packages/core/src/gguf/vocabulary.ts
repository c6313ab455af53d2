// What a GGUF file says of a tokenizer, and how llama.cpp's ids would differ from the tokenizer's.

import { PairmillError } from "../error.ts";
import { readRoles } from "../formats/config.ts";
import { inexpressible, quote } from "../formats/fields.ts";
import { refuseSharedIds } from "../formats/vocabulary.ts";
import type { TrainSettings } from "../learn/settings.ts";
import { longWords } from "../learn/superwords/words.ts";
import { pipelineFor } from "../pipeline/pipeline.ts";
import { postProcessingOf } from "../pipeline/post-process.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { META_SPACE, PieceType } from "../sentencepiece/pieces.ts";
import { piecesOfModel } from "../sentencepiece/write-pieces.ts";
import { symbolIds } from "../tokenizer/alphabet.ts";
import { forEachMerge, hasAffixes, type Model } from "../tokenizer/model.ts";
import { addedTokenDifferences } from "./added-tokens.ts";
import { nearestPreTokenizer } from "./pre-tokenizers.ts";

const FORMAT = "GGUF";

/** The values of the keys under `tokenizer.ggml.`, by their own names. */
export interface GgmlKeys {
  model: "gpt2" | "llama";
  pre: string;
  tokens: string[];
  /** GGUF numbers the types as SentencePiece does. */
  token_type: number[];
  merges?: string[];
  scores?: number[];
  add_space_prefix?: boolean;
  add_bos_token?: boolean;
  add_eos_token?: boolean;
  bos_token_id?: number;
  eos_token_id?: number;
  unknown_token_id?: number;
  padding_token_id?: number;
}

export interface GgufVocabulary {
  ggml: GgmlKeys;
  /** By name. One that has no name is `default`. */
  chatTemplates: Map<string, string>;
  /** Each is a clause about llama.cpp. With none, its ids are the tokenizer's. */
  differences: string[];
}

type Part<Keys> = { ggml: Keys; differences: string[] };

export function ggufVocabulary(model: Model): GgufVocabulary {
  refuseSharedIds(model, FORMAT);
  const tokens = alphabetOf(model.pipeline) === "bytes" ? byteLevelPart(model) : piecesPart(model);
  const roles = rolesPart(model);
  return {
    ggml: { ...tokens.ggml, ...roles.ggml },
    chatTemplates: chatTemplatesOf(model),
    differences: [
      ...tokens.differences,
      ...addedTokenDifferences(model.added),
      ...roles.differences,
    ],
  };
}

/** The differences that a byte-level tokenizer is known to have before it is trained. */
export function foreseenGgufDifferences({ words, learning, base }: TrainSettings): string[] {
  const last = learning.superwords ? longWords(words) : words;
  const pipeline = base?.pipeline ?? pipelineFor(last, learning.alphabet);
  if (alphabetOf(pipeline) !== "bytes") return [];
  return nearestPreTokenizer(pipeline, base?.ignoreMerges ?? false).differences;
}

export function inexactGguf(differences: string[], model?: Model): PairmillError {
  const advice =
    model && alphabetOf(model.pipeline) === "chars"
      ? "With added tokens, it is exact for SentencePiece only if trained with `prefixSpace: false`"
      : "The patterns that llama.cpp has exactly are qwen35, qwen2, cl100k and gpt2";
  const problem = `llama.cpp would give other ids: ${differences.join("; ")}`;
  const hint = `pass \`inexact\` to write it anyway. ${advice}`;
  return new PairmillError("UNSUPPORTED", problem, { hint });
}

function byteLevelPart(model: Model): Part<GgmlKeys> {
  if (hasAffixes(model)) throw inexpressible(FORMAT, "tokens with a prefix or suffix");
  const { name, differences } = nearestPreTokenizer(model.pipeline, model.ignoreMerges);
  if (model.unkId !== null && symbolIds(model).size < 256) {
    differences.push("it drops the bytes that the alphabet lacks");
  }
  const types = Array.from(model.tokens, (token) => (token ? PieceType.Normal : PieceType.Unused));
  for (const { id, special } of model.added) {
    types[id] = special ? PieceType.Control : PieceType.UserDefined;
  }
  // Every id needs a spelling of its own. No text reaches this one, since a space has a stand-in.
  const tokens = Array.from(model.tokens, (token, id) => token || `[unused ${id}]`);
  const merges: string[] = [];
  forEachMerge(model, (left, right) => merges.push(`${tokens[left]} ${tokens[right]}`));
  return { ggml: { model: "gpt2", pre: name, tokens, token_type: types, merges }, differences };
}

function piecesPart(model: Model): Part<GgmlKeys> {
  // Gemma's runs of ▁ are added tokens that merges make too. llama.cpp does both if they have scores.
  const runs = model.added.filter(
    ({ content, special, normalized }) => !special && !normalized && content.includes(META_SPACE),
  );
  const added = model.added.filter((token) => !runs.includes(token));
  const { pieces, trainer, normalizer } = piecesOfModel({ ...model, added });
  const types = pieces.map(({ type }) => type);
  for (const { id } of runs) types[id] = PieceType.UserDefined;
  if (!trainer.byteFallback) throw inexpressible(FORMAT, "an alphabet with no byte fallback");
  const differences = normalizer.removeExtraWhitespaces ? ["it keeps extra white space"] : [];
  const unprefixed = model.added.find(({ normalized }) => normalized && normalizer.addDummyPrefix);
  if (unprefixed) {
    differences.push(`it adds a prefix space after the added token ${quote(unprefixed.content)}`);
  }
  const ggml: GgmlKeys = {
    model: "llama",
    pre: "default",
    tokens: model.tokens as string[],
    token_type: types,
    scores: pieces.map(({ score }) => score),
    add_space_prefix: normalizer.addDummyPrefix,
  };
  return { ggml, differences };
}

function rolesPart(model: Model): Part<Partial<GgmlKeys>> {
  const { bosToken, eosToken, unkToken, padToken } = readRoles(model);
  const [bos, eos, unknown, padding] = [bosToken, eosToken, unkToken, padToken].map((token) =>
    token !== undefined && model.tokens.includes(token) ? model.tokens.indexOf(token) : undefined,
  );
  const { template } = postProcessingOf(model.pipeline);
  const [addsBos, addsEos] = [template[0] === bos, template.at(-1) === eos];
  const addsMore = template.length > 1 + Number(addsBos) + Number(addsEos);
  return {
    ggml: {
      add_bos_token: addsBos,
      add_eos_token: addsEos,
      // Without these, llama.cpp takes the ordinary token 11 for both.
      bos_token_id: bos ?? eos,
      eos_token_id: eos,
      unknown_token_id: unknown,
      padding_token_id: padding,
    },
    differences: addsMore ? ["it adds only BOS and EOS around a text"] : [],
  };
}

function chatTemplatesOf({ config }: Model): Map<string, string> {
  const given = config.chat_template as string | { name: string; template: string }[] | undefined;
  if (typeof given === "string") return new Map([["default", given]]);
  return new Map(Array.isArray(given) ? given.map(({ name, template }) => [name, template]) : []);
}
