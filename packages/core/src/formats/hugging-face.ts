// Hugging Face's tokenizer.json.

import { PairmillError } from "../error.ts";
import { checkPipeline } from "../pipeline/check.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { refuseEqualScores } from "../sentencepiece/merges.ts";
import { joinUserPieces, splitUserPieces } from "../sentencepiece/user-pieces.ts";
import { fallbackIds, symbolIds } from "../tokenizer/alphabet.ts";
import { forEachMerge, hasAffixes, type JsonObject, type Model } from "../tokenizer/model.ts";
import { underItsClass } from "./class-pipeline.ts";
import { type Companions, mergedConfig, withConfiguredTokens } from "./companions.ts";
import { configText } from "./config.ts";
import { listAt, malformed, objectAt, parseObject, quote, textAt, unsupported } from "./fields.ts";
import { Refusals } from "./refusals.ts";
import {
  addedTokenEntry,
  quoteAll,
  readAddedTokens,
  readMerges,
  readVocab,
  refuseSharedIds,
  vocabText,
} from "./vocabulary.ts";

const INDENT = "\n      ";

export function readHuggingFace(json: string | object, companions: Companions): Model {
  const file = parseObject(json, "tokenizer.json");
  if (file.model === undefined) {
    throw new PairmillError("INVALID_TOKENIZER", 'it has no "model", so it is no tokenizer.json', {
      hint: "give tokenizer.json itself, not another file from its folder",
    });
  }
  const bpe = objectAt(file.model, "the model of tokenizer.json");
  const { normalizer = null, pre_tokenizer = null, post_processor = null, decoder = null } = file;
  const pipeline = structuredClone({
    normalizer,
    pre_tokenizer,
    post_processor,
    decoder,
  }) as Pipeline;
  refuseUnsupported(file, bpe, pipeline);
  const affix = (field: string): string => (bpe[field] ? textAt(bpe[field], `model.${field}`) : "");
  const saved = (field: string): JsonObject | null =>
    file[field] ? structuredClone(objectAt(file[field], field)) : null;
  const subwordPrefix = affix("continuing_subword_prefix");
  const { tokens, ids } = readVocab(objectAt(bpe.vocab, "model.vocab"));
  const listedSize = tokens.length;
  const merges = readMerges(listAt(bpe.merges, "model.merges"), { tokens, ids }, subwordPrefix);
  const unkId = bpe.unk_token ? ids.get(textAt(bpe.unk_token, "model.unk_token")) : null;
  const model: Model = {
    pipeline,
    tokens,
    merges,
    added: readAddedTokens(listAt(file.added_tokens ?? [], "added_tokens"), tokens, ids),
    listedSize,
    unkId: unkId ?? null,
    fuseUnk: bpe.fuse_unk === true && unkId !== null,
    byteFallback: bpe.byte_fallback === true,
    ignoreMerges: bpe.ignore_merges === true,
    subwordPrefix,
    wordSuffix: affix("end_of_word_suffix"),
    truncation: saved("truncation"),
    padding: saved("padding"),
    config: mergedConfig(companions),
  };
  // An unknown token that is missing does no harm while every byte has an id.
  if (unkId === undefined && alphabetOf(pipeline) === "chars" && fallbackIds(model).size < 256) {
    throw malformed(`the unknown token ${quote(bpe.unk_token)} is not in the vocabulary`);
  }
  refuseGarbledFallback(model);
  return joinUserPieces(underItsClass(withConfiguredTokens(model, companions, ids)));
}

function refuseUnsupported(file: JsonObject, bpe: JsonObject, pipeline: Pipeline): void {
  if ((file.version ?? "1.0") !== "1.0") {
    throw unsupported(`version ${quote(file.version)} of tokenizer.json`, "upgrade Pairmill");
  }
  const refusals = new Refusals();
  // Early files name no type.
  const type =
    bpe.type ?? (bpe.merges ? "BPE" : Array.isArray(bpe.vocab) ? "Unigram" : "WordPiece");
  if (type !== "BPE") refusals.add(unsupported(`the model ${quote(type)}`));
  if (bpe.dropout) refusals.add(unsupported("model.dropout"));
  checkPipeline(pipeline, refusals);
  refusals.throwIfAny();
}

/** `tokenizers` would fall back on the bytes of the affix or the stand-in, and not of the text. */
function refuseGarbledFallback(model: Model): void {
  if (fallbackIds(model).size === 0) return;
  const hint = 'set "byte_fallback" to false in tokenizer.json';
  if (hasAffixes(model)) throw unsupported("model.byte_fallback with a prefix or suffix", hint);
  if (alphabetOf(model.pipeline) === "bytes" && symbolIds(model).size < 256) {
    throw unsupported("model.byte_fallback after ByteLevel", hint);
  }
}

export function writeHuggingFace(model: Model): Record<string, string> {
  return {
    "tokenizer.json": tokenizerText(model),
    "tokenizer_config.json": configText(splitUserPieces(model).config),
  };
}

/** One line for each token and each merge, so that two files can be compared line by line. */
export function tokenizerText(given: Model): string {
  refuseEqualScores(given);
  const model = splitUserPieces(given);
  refuseSharedIds(model, "tokenizer.json");
  const head = {
    version: "1.0",
    truncation: model.truncation,
    padding: model.padding,
    added_tokens: model.added.map((token) => ({ id: token.id, ...addedTokenEntry(token) })),
    ...model.pipeline,
    model: bpeFields(model),
  };
  const quoted = quoteAll(model.tokens);
  const closing = "\n  }\n}";
  return `${JSON.stringify(head, null, 2).slice(0, -closing.length)},
    "vocab": {${INDENT}${vocabText(quoted, model.listedSize, `,${INDENT}`)}
    },
    "merges": ${mergesText(model, quoted)}${closing}\n`;
}

/** The `model` of tokenizer.json, but for its vocabulary and merges. */
export function bpeFields(model: Model): JsonObject & { type: string } {
  return {
    type: "BPE",
    dropout: null,
    unk_token: model.unkId === null ? null : model.tokens[model.unkId],
    continuing_subword_prefix: model.subwordPrefix || null,
    end_of_word_suffix: model.wordSuffix || null,
    fuse_unk: model.fuseUnk,
    byte_fallback: model.byteFallback,
    ignore_merges: model.ignoreMerges,
  };
}

function mergesText(model: Model, quoted: string[]): string {
  const parts: string[] = [];
  const separator = `],${INDENT}[`;
  forEachMerge(model, (left, right) => parts.push(quoted[left], ", ", quoted[right], separator));
  parts.pop();
  return parts.length === 0 ? "[]" : `[${INDENT}[${parts.join("")}]\n    ]`;
}
