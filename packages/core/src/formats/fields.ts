// Reads the fields of a tokenizer's JSON files. `place` names a field as the user would find it.
import { messageOf, PairmillError } from "../error.ts";
import { type JsonObject, MAX_VOCAB_SIZE } from "../tokenizer/model.ts";

export function malformed(problem: string, cause?: unknown): PairmillError {
  return new PairmillError("INVALID_TOKENIZER", problem, {
    hint: "check that the file is whole and is a BPE tokenizer in this format",
    cause,
  });
}

export function unsupported(
  component: string,
  hint = "Pairmill runs BPE tokenizers such as those of GPT-2, RoBERTa, Llama, Gemma, Qwen and DeepSeek",
): PairmillError {
  return new PairmillError("UNSUPPORTED", `${component} is not supported`, { hint });
}

/** Takes a file's text or what it parses to. */
export function parseObject(json: string | object, file: string): JsonObject {
  if (typeof json !== "string") return objectAt(json, file);
  let parsed: unknown;
  try {
    parsed = JSON.parse(json.replace(/^\uFEFF/, ""));
  } catch (cause) {
    throw malformed(`${file} is not JSON: ${messageOf(cause)}`, cause);
  }
  return objectAt(parsed, file);
}

export function objectAt(value: unknown, place: string): JsonObject {
  if (typeof value === "object" && value && !Array.isArray(value)) return value as JsonObject;
  throw malformed(`${place} must be an object`);
}

export function listAt(value: unknown, place: string): unknown[] {
  if (Array.isArray(value)) return value;
  throw malformed(`${place} must be a list`);
}

export function textAt(value: unknown, place: string): string {
  if (typeof value === "string" && value !== "") return value;
  throw malformed(`${place} must be a string that is not empty`);
}

export function idAt(value: unknown, place: string): number {
  if (isId(value)) return value;
  throw malformed(`${place} cannot have the id ${quote(value)}`);
}

function isId(id: unknown): id is number {
  return typeof id === "number" && Number.isInteger(id) && id >= 0 && id < MAX_VOCAB_SIZE;
}

/** Puts a token at its id, which no other token may have. */
export function placeToken(tokens: (string | undefined)[], token: string, id: unknown): void {
  if (!isId(id)) throw malformed(`the token ${quote(token)} cannot have the id ${quote(id)}`);
  while (tokens.length <= id) tokens.push(undefined);
  if (tokens[id] !== undefined && tokens[id] !== token) {
    throw malformed(`the tokens ${quote(tokens[id])} and ${quote(token)} share the id ${id}`);
  }
  tokens[id] = token;
}

export const quote: (value: unknown) => string = JSON.stringify;

export function inexpressible(format: string, feature: string): PairmillError {
  return new PairmillError("UNSUPPORTED", `${format} cannot express ${feature}`, {
    hint: "export to hf, which can",
  });
}
