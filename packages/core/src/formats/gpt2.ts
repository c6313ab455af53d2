// GPT-2's vocab.json and merges.txt. What they cannot hold is in tokenizer_config.json.

import {
  gpt2Pipeline,
  hasPrefixSpace,
  storedPipeline,
  withoutPrefixSpace,
} from "../pipeline/pipeline.ts";
import { forEachMerge, type JsonObject, type Model, PLAIN_BPE } from "../tokenizer/model.ts";
import { obstacleToByteLevel } from "./byte-level-only.ts";
import { configFor, configText, END_OF_TEXT, ROLE_FIELDS, readRoles } from "./config.ts";
import { inexpressible, objectAt, parseObject } from "./fields.ts";
import {
  addedTokenEntry,
  quoteAll,
  readAddedTokens,
  readMerges,
  readVocab,
  vocabText,
} from "./vocabulary.ts";

/** RoBERTa has these without its configuration saying so. */
const ROBERTA_SPECIALS = ["<s>", "</s>", "<pad>", "<unk>", "<mask>"];

export function readGpt2(
  vocab: string | object,
  merges: string,
  configJson?: string | object,
): Model {
  const { tokens, ids } = readVocab(parseObject(vocab, "vocab.json"));
  const listedSize = tokens.length;
  const lines = merges.replace(/^\uFEFF?#version.*/, "").split(/\r?\n/);
  const isRoberta = ROBERTA_SPECIALS.every((token) => ids.has(token));
  const [bosToken, eosToken, padToken, unkToken] = isRoberta
    ? ROBERTA_SPECIALS
    : [END_OF_TEXT, END_OF_TEXT];
  const config: JsonObject = {
    ...configFor(ids.has(eosToken) ? { bosToken, eosToken, padToken, unkToken } : {}),
    ...structuredClone(parseObject(configJson ?? {}, "tokenizer_config.json")),
  };
  return {
    ...PLAIN_BPE,
    pipeline: gpt2Pipeline(config.add_prefix_space === true),
    tokens,
    merges: readMerges(lines.filter(Boolean), ids),
    added: readAddedTokens(addedEntries(config, ids, isRoberta), tokens, ids),
    listedSize,
    config,
  };
}

function addedEntries(config: JsonObject, ids: Map<string, number>, isRoberta: boolean): unknown[] {
  const { added_tokens_decoder: listed } = config;
  if (listed) return Object.values(objectAt(listed, "added_tokens_decoder"));
  const roles = Object.values(readRoles({ config, tokens: [], unkId: null }));
  return [...new Set([...(isRoberta ? ROBERTA_SPECIALS : []), ...roles])]
    .filter((content) => ids.has(content))
    .map((content) => ({ content, special: true, lstrip: content === "<mask>" }));
}

export function writeGpt2(model: Model): Record<string, string> {
  const obstacle = obstacleToByteLevel(model) ?? obstacleTo(model);
  if (obstacle) throw inexpressible("GPT-2's files", obstacle);
  const { tokens } = model;
  const merges = ["#version: 0.2\n"];
  forEachMerge(model, (left, right) => merges.push(`${tokens[left]} ${tokens[right]}\n`));
  const vocab = vocabText(quoteAll(tokens), tokens.length, ",\n  ");
  return {
    "vocab.json": `{\n  ${vocab}\n}\n`,
    "merges.txt": merges.join(""),
    "tokenizer_config.json": configText(gpt2Config(model)),
  };
}

function obstacleTo(model: Model): string | undefined {
  const { pattern } = storedPipeline(withoutPrefixSpace(model.pipeline));
  if (pattern !== "gpt2") return pattern ? `the ${pattern} pattern` : "a custom regex";
  if (model.ignoreMerges) return "ignore_merges";
  return model.unkId === null ? undefined : "an unknown token that stands for bytes";
}

function gpt2Config({ config, added, pipeline }: Model): JsonObject {
  const ownClass = String(config.tokenizer_class).startsWith("PreTrained") ? {} : config;
  return {
    // A role that is not null would default to a new token.
    ...Object.fromEntries(ROLE_FIELDS.map(([, field]) => [field, null])),
    ...config,
    tokenizer_class: ownClass.tokenizer_class ?? "GPT2Tokenizer",
    add_prefix_space: hasPrefixSpace(pipeline),
    added_tokens_decoder: Object.fromEntries(
      added.map((token) => [token.id, addedTokenEntry(token)]),
    ),
  };
}
