// tokenizer_config.json, which `transformers` reads.
import type { AddedToken, JsonObject, Model } from "../tokenizer/model.ts";
import type { Roles } from "../words/settings.ts";
import { addedTokenEntry } from "./vocabulary.ts";

/** The end-of-sequence token of files that name none. */
export const END_OF_TEXT = "<|endoftext|>";

export const ROLE_FIELDS = [
  ["bosToken", "bos_token"],
  ["eosToken", "eos_token"],
  ["padToken", "pad_token"],
  ["unkToken", "unk_token"],
] as const;

/** Unlike a model's own class, it takes tokenizer.json as it is. */
const GENERIC_CLASS = "PreTrainedTokenizerFast";

export function configFor(roles: Roles): JsonObject {
  return {
    tokenizer_class: GENERIC_CLASS,
    // Otherwise "wait , what ?" decodes as "wait, what?".
    clean_up_tokenization_spaces: false,
    model_input_names: ["input_ids", "attention_mask"],
    ...roleFields(roles),
  };
}

export function roleFields(roles: Roles): JsonObject {
  return Object.fromEntries(
    ROLE_FIELDS.flatMap(([role, field]) =>
      roles[role] === undefined ? [] : [[field, roles[role]]],
    ),
  );
}

/** For a tokenizer that its class would not rebuild as it is. */
export function withGenericClass({ auto_map: _, ...config }: JsonObject): JsonObject {
  const { model_input_names } = configFor({});
  return { model_input_names, ...config, tokenizer_class: GENERIC_CLASS };
}

/** Where the configuration lists added tokens, a model's own class knows no others. */
export function withAddedTokens(config: JsonObject, added: readonly AddedToken[]): JsonObject {
  if (!config.added_tokens_decoder) return config;
  const listed = Object.values(config.added_tokens_decoder as Record<string, JsonObject>);
  const had = new Map(listed.map((entry) => [entry.content, entry]));
  const entries = added.map((token) => [
    token.id,
    had.get(token.content) ?? addedTokenEntry(token),
  ]);
  return { ...config, added_tokens_decoder: Object.fromEntries(entries) };
}

export function withoutAddedTokens(config: JsonObject, contents: ReadonlySet<unknown>): JsonObject {
  if (!config.added_tokens_decoder) return config;
  const listed = Object.entries(config.added_tokens_decoder as Record<string, JsonObject>);
  const kept = listed.filter(([, { content }]) => !contents.has(content));
  return { ...config, added_tokens_decoder: Object.fromEntries(kept) };
}

/** A configuration gives a token as its text, or as an object with its flags. */
export function contentOf(value: unknown): string | undefined {
  const content = typeof value === "string" ? value : (value as JsonObject | null)?.content;
  return typeof content === "string" ? content : undefined;
}

export function readRoles({
  config,
  tokens,
  unkId,
}: Pick<Model, "config" | "tokens" | "unkId">): Roles {
  const roles: Roles = {};
  for (const [role, field] of ROLE_FIELDS) {
    const content = contentOf(config[field]);
    if (content !== undefined) roles[role] = content;
  }
  if (unkId !== null) roles.unkToken = tokens[unkId];
  return roles;
}

export function configText(config: JsonObject): string {
  return `${JSON.stringify(config, null, 2)}\n`;
}
