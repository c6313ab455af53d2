import { ROLE_FIELDS } from "../formats/config.ts";
import type { TrainSettings } from "../learn/settings.ts";
import { reservedTokens } from "./finish.ts";

/** `<|im_start|>`, DeepSeek's `<｜User｜>`, `</think>` and Mistral's `[INST]`. */
const MARKER = /<[|｜][^\s|｜<>'"{}]+[|｜]>|<\/?[A-Za-z]\w*>|(?<![\w\])])\[\/?[A-Z][A-Z_]{2,}\]/gu;
const JINJA_COMMENT = /\{#.*?#\}/gs;

/** What the given chat template names and the tokenizer will lack. It is known before any counting. */
export function templateWarnings({
  words,
  roles,
  finish,
}: TrainSettings): { type: "warning"; message: string; hint: string }[] {
  const given = finish?.config.chat_template;
  if (!finish || typeof given !== "string") return [];
  const template = given.replace(JINJA_COMMENT, "");
  const warnings = ROLE_FIELDS.filter(
    ([role, field]) => !roles[role] && new RegExp(String.raw`\b${field}\b`).test(template),
  ).map(([role, field]) => ({
    type: "warning" as const,
    message: `the chat template uses ${field}, and no token has that role`,
    hint: `pass \`${role}\``,
  }));
  const tokens = new Set([...words.specials, ...reservedTokens(finish.reserved, words.specials)]);
  const missing = [...new Set(template.match(MARKER))].filter((marker) => !tokens.has(marker));
  if (missing.length === 0) return warnings;
  const names = missing.map((marker) => JSON.stringify(marker)).join(", ");
  const lack = missing.length === 1 ? "is not a token" : "are not tokens";
  return warnings.concat({
    type: "warning",
    message: `the chat template names ${names}, which ${lack}`,
    hint: "give a marker to `specials` or `added`, or it is encoded as ordinary text",
  });
}
