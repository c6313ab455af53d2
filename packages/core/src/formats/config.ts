// tokenizer_config.json, which `transformers` reads.
import type { JsonObject, Model } from "../tokenizer/model.ts";
import type { Roles } from "../words/settings.ts";

/** The end-of-sequence token of files that name none. */
export const END_OF_TEXT = "<|endoftext|>";

export const ROLE_FIELDS = [
  ["bosToken", "bos_token"],
  ["eosToken", "eos_token"],
  ["padToken", "pad_token"],
  ["unkToken", "unk_token"],
] as const;

export function configFor(roles: Roles): JsonObject {
  const config: JsonObject = {
    // A model's own class would replace the pattern.
    tokenizer_class: "PreTrainedTokenizerFast",
    // Otherwise "wait , what ?" decodes as "wait, what?".
    clean_up_tokenization_spaces: false,
    model_input_names: ["input_ids", "attention_mask"],
  };
  for (const [role, field] of ROLE_FIELDS) {
    if (roles[role] !== undefined) config[field] = roles[role];
  }
  return config;
}

export function readRoles({
  config,
  tokens,
  unkId,
}: Pick<Model, "config" | "tokens" | "unkId">): Roles {
  const roles: Roles = {};
  for (const [role, field] of ROLE_FIELDS) {
    const value = config[field];
    const content = typeof value === "string" ? value : (value as JsonObject | null)?.content;
    if (typeof content === "string") roles[role] = content;
  }
  if (unkId !== null) roles.unkToken = tokens[unkId];
  return roles;
}

export function configText(config: JsonObject): string {
  return `${JSON.stringify(config, null, 2)}\n`;
}
