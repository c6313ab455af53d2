// The files beside a tokenizer, read as `transformers` reads them. All that they say ends up in the
// model's added tokens and its one configuration, so that it survives extending and exporting.
import { idsByToken, type JsonObject, type Model } from "../tokenizer/model.ts";
import { classNamed, classOfModel } from "./classes.ts";
import { configFor, contentOf, withAddedTokens } from "./config.ts";
import { objectAt, parseObject } from "./fields.ts";
import { addedTokenEntry, readAddedTokens, type TokenIds } from "./vocabulary.ts";

export interface Companions {
  /** tokenizer_config.json, with the chat templates of the folder in it. */
  config?: JsonObject;
  /** special_tokens_map.json. */
  specialTokensMap?: JsonObject;
  /** added_tokens.json: the id of each token. */
  addedTokens?: JsonObject;
  /** config.json, which describes the language model. */
  modelConfig?: JsonObject;
}

/** In the order in which `transformers` gives ids to those that have none. */
const NAMED_TOKENS = ["bos", "eos", "unk", "sep", "pad", "cls", "mask"].map((n) => `${n}_token`);

/** For a caller that has only tokenizer_config.json, as text or parsed. */
export function companionsOf(config: string | object | undefined): Companions {
  return config === undefined ? {} : { config: parseObject(config, "tokenizer_config.json") };
}

/** One configuration, which names its class and holds that class's defaults. */
export function mergedConfig({ config, specialTokensMap, modelConfig }: Companions): JsonObject {
  const merged = structuredClone({
    ...config,
    ...(!config?.added_tokens_decoder && specialTokensMap),
  });
  const name =
    merged.tokenizer_class ??
    modelConfig?.tokenizer_class ??
    classOfModel(modelConfig?.model_type)?.name;
  if (name) merged.tokenizer_class = name;
  else if (!config) return { ...configFor({}), ...merged };
  for (const [field, value] of Object.entries(classNamed(name)?.defaults ?? {})) {
    if (!(field in merged)) merged[field] = value;
  }
  return merged;
}

/** Adds the tokens that only the configuration or added_tokens.json has, with the next free ids. It adds them to `ids` too. */
export function withConfiguredTokens(
  model: Model,
  { addedTokens = {} }: Companions,
  ids?: TokenIds,
): Model {
  const { config } = model;
  const entries = new Map(model.added.map((token) => [token.content, addedTokenEntry(token)]));
  const named = namedTokens(config);
  const extra = extraTokens(config);
  if (config.added_tokens_decoder) {
    for (const value of Object.values(
      objectAt(config.added_tokens_decoder, "added_tokens_decoder"),
    )) {
      const entry = objectAt(value, "an added token");
      entries.set(String(entry.content), entry);
    }
  } else {
    const specials = new Set([...named, ...extra].map(contentOf));
    const byId = Object.entries(addedTokens).sort(([, a], [, b]) => Number(a) - Number(b));
    for (const [content] of byId) {
      if (!entries.has(content)) entries.set(content, { content, special: specials.has(content) });
    }
  }
  for (const value of [...named, ...extra]) {
    const content = contentOf(value);
    if (!content || entries.has(content)) continue;
    entries.set(content, { ...(typeof value === "object" && value), content, special: true });
  }
  if (entries.size === 0) return model;
  const tokens = model.tokens.slice();
  const added = readAddedTokens([...entries.values()], tokens, ids ?? idsByToken(tokens));
  return { ...model, tokens, added, config: withAddedTokens(config, added) };
}

/** The tokens with a role, and then a model's own, such as `image_token`. */
function namedTokens(config: JsonObject): unknown[] {
  const own = Object.keys(config).filter((field) => field.endsWith("_token"));
  const { extra_special_tokens: extra } = config;
  return [
    ...[...new Set([...NAMED_TOKENS, ...own])].map((field) => config[field]),
    ...(Array.isArray(extra) ? [] : Object.values(extra ?? {})),
  ];
}

function extraTokens(config: JsonObject): unknown[] {
  return [config.extra_special_tokens, config.additional_special_tokens]
    .filter(Array.isArray)
    .flat();
}
