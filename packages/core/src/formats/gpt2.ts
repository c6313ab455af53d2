// GPT-2's vocab.json and merges.txt. The class in tokenizer_config.json says what they cannot hold.
import { invalidOption } from "../option.ts";
import {
  hasPrefixSpace,
  type Pipeline,
  type StoredPipeline,
  storedPipeline,
  withoutPrefixSpace,
} from "../pipeline/pipeline.ts";
import { postProcessingOf } from "../pipeline/post-process.ts";
import { forEachMerge, type JsonObject, type Model, PLAIN_BPE } from "../tokenizer/model.ts";
import { type WordOptions, wordSettings } from "../words/settings.ts";
import { obstacleToByteLevel } from "./byte-level-only.ts";
import { configuredPipeline, configuredPostProcessor } from "./class-pipeline.ts";
import { classNamed, GPT2_CLASS, ROBERTA_CLASS, type TokenizerClass } from "./classes.ts";
import { type Companions, mergedConfig, withConfiguredTokens } from "./companions.ts";
import {
  configFor,
  configText,
  END_OF_TEXT,
  ROLE_FIELDS,
  withAddedTokens,
  withGenericClass,
} from "./config.ts";
import { inexpressible, parseObject, quote, unsupported } from "./fields.ts";
import {
  quoteAll,
  readMerges,
  readVocab,
  refuseSharedIds,
  type TokenIds,
  vocabText,
} from "./vocabulary.ts";

const FORMAT = "GPT-2's files";
const GENERIC_CLASSES = /^(PreTrainedTokenizer|TokenizersBackend)/;

type Splitting = Pick<WordOptions, "pattern" | "regex">;

export function readGpt2(
  vocab: string | object,
  merges: string,
  companions: Companions,
  splitting: Splitting = {},
): Model {
  const { tokens, ids } = readVocab(parseObject(vocab, "vocab.json"));
  const lines = merges.replace(/^\uFEFF?#version.*/, "").split(/\r?\n/);
  const { known, words, config } = classOfFiles(companions, splitting, ids);
  const model = withConfiguredTokens(
    {
      ...PLAIN_BPE,
      pipeline: configuredPipeline(words, config),
      tokens,
      merges: readMerges(lines.filter(Boolean), { tokens, ids }),
      added: [],
      listedSize: tokens.length,
      config,
    },
    companions,
  );
  return {
    ...model,
    pipeline: { ...model.pipeline, post_processor: configuredPostProcessor(known, model) },
  };
}

/** The class that the files name. If they name none, it is GPT-2's, or by its tokens RoBERTa's. */
function classOfFiles(
  companions: Companions,
  { pattern, regex }: Splitting,
  ids: TokenIds,
): { known: TokenizerClass; words: StoredPipeline; config: JsonObject } {
  const given = (pattern ?? regex) === undefined ? undefined : wordSettings({ pattern, regex });
  const config = mergedConfig(companions);
  const known = classNamed(config.tokenizer_class);
  if (known) {
    if (given && given.pattern !== known.pattern) {
      throw invalidOption(
        `its class, ${known.name}, splits text by the ${known.pattern} pattern`,
        `leave \`${pattern ? "pattern" : "regex"}\` out`,
      );
    }
    const words = { pattern: known.pattern, regex: null, normalize: known.normalize };
    return { known, words, config };
  }
  if (!given) refuseUnknownClass(config, companions);
  const isRoberta = Object.values(ROBERTA_CLASS.defaults).every((token) => ids.has(String(token)));
  const roles = ids.has(END_OF_TEXT) ? { bosToken: END_OF_TEXT, eosToken: END_OF_TEXT } : {};
  const defaults = isRoberta ? { ...configFor({}), ...ROBERTA_CLASS.defaults } : configFor(roles);
  return {
    known: isRoberta ? ROBERTA_CLASS : GPT2_CLASS,
    words: given ?? { pattern: "gpt2", regex: null, normalize: null },
    config: { ...defaults, ...withGenericClass(config) },
  };
}

function refuseUnknownClass(
  { tokenizer_class: name }: JsonObject,
  { modelConfig }: Companions,
): void {
  const modelType = modelConfig?.model_type;
  const hasOwnClass = name && !GENERIC_CLASSES.test(String(name));
  if (!hasOwnClass && !modelType) return;
  throw unsupported(
    hasOwnClass ? `the tokenizer class ${quote(name)}` : `the model type ${quote(modelType)}`,
    "these files do not say how text is split: give a tokenizer.json, or pass `pattern` or `regex`",
  );
}

export function writeGpt2(model: Model): Record<string, string> {
  const config = gpt2Config(model);
  refuseSharedIds(model, FORMAT);
  const { tokens } = model;
  const merges = ["#version: 0.2\n"];
  forEachMerge(model, (left, right) => merges.push(`${tokens[left]} ${tokens[right]}\n`));
  const vocab = vocabText(quoteAll(tokens), tokens.length, ",\n  ");
  return {
    "vocab.json": `{\n  ${vocab}\n}\n`,
    "merges.txt": merges.join(""),
    "tokenizer_config.json": configText(config),
  };
}

/** The configuration of the first class that would give the same ids. */
function gpt2Config(model: Model): JsonObject {
  const { pipeline, unkId } = model;
  if (unkId !== null && !obstacleToByteLevel(model))
    throw inexpressible(FORMAT, "an unknown token that stands for bytes");
  // A tokenizer keeps its own class only while that splits text as it does.
  const own = classNamed(model.config.tokenizer_class);
  const obstacle = own ? undefined : (obstacleToByteLevel(model) ?? obstacleToGpt2(model));
  if (obstacle) throw inexpressible(FORMAT, obstacle);
  const isRoberta = pipeline.post_processor?.type === "RobertaProcessing";
  for (const known of own ? [own] : isRoberta ? [ROBERTA_CLASS, GPT2_CLASS] : [GPT2_CLASS]) {
    const config = configOfClass(
      known,
      model,
      own ? model.config.add_prefix_space === true : hasPrefixSpace(pipeline),
    );
    const post_processor = configuredPostProcessor(known, { ...model, config });
    if (templateOf({ ...pipeline, post_processor }) === templateOf(pipeline)) return config;
  }
  throw inexpressible(FORMAT, "the tokens that its post-processor adds");
}

function obstacleToGpt2(model: Model): string | undefined {
  const { pattern } = storedPipeline(withoutPrefixSpace(model.pipeline));
  if (pattern !== "gpt2") return pattern ? `the ${pattern} pattern` : "a custom regex";
  return model.ignoreMerges ? "ignore_merges" : undefined;
}

function configOfClass(known: TokenizerClass, model: Model, prefixSpace: boolean): JsonObject {
  const { template } = postProcessingOf(model.pipeline);
  const roleFields = [...ROLE_FIELDS.map(([, field]) => field), ...Object.keys(known.defaults)];
  const config: JsonObject = {
    // A role that is not null would default to a new token.
    ...Object.fromEntries(roleFields.map((field) => [field, null])),
    ...model.config,
    tokenizer_class: known.name,
    add_prefix_space: prefixSpace,
    added_tokens_decoder: {},
  };
  for (const [field, part] of [
    ["add_bos_token", template[0]],
    ["add_eos_token", template.at(-1)],
  ] as const) {
    const adds = part !== "text" && !known.wraps;
    if (adds || field in config) config[field] = adds;
  }
  return withAddedTokens(config, model.added);
}

function templateOf(pipeline: Pipeline): string {
  return postProcessingOf(pipeline).template.join();
}
