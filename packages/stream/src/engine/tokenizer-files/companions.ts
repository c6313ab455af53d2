// The files in which `transformers` keeps parts of a tokenizer. Core decides what they mean.
import { PairmillError } from "@pairmill/core";
import type { Companions, JsonObject } from "@pairmill/core/internal";
import { isObject } from "../../corpus/documents/record-values.ts";
import { joinLocation, nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";

const SPECIAL_TOKENS_MAP = "special_tokens_map.json";
const ADDED_TOKENS = "added_tokens.json";
const TEMPLATE = "chat_template.jinja";
const TEMPLATES = "additional_chat_templates";

/** The text of a file in the tokenizer's folder, if it is there. */
export type ReadBeside = (name: string) => Promise<string | undefined>;

export async function readCompanions(folder: string, beside: ReadBeside): Promise<Companions> {
  const config = await readObject("tokenizer_config.json", beside);
  const template = await readTemplates(folder, beside);
  // The legacy files are not read at all once the configuration lists the added tokens.
  const legacy = (name: string): Promise<JsonObject | undefined> | undefined =>
    config?.added_tokens_decoder ? undefined : readObject(name, beside);
  return {
    config: template ? { ...config, chat_template: template } : config,
    specialTokensMap: await legacy(SPECIAL_TOKENS_MAP),
    addedTokens: await legacy(ADDED_TOKENS),
    modelConfig: config?.tokenizer_class ? undefined : await readModelConfig(beside),
  };
}

/** The names, in a folder, of the files that can overrule its tokenizer_config.json. */
export async function overrulingCompanions(folder: string): Promise<string[]> {
  const templates = (await templateNames(folder)).map((name) => `${TEMPLATES}/${name}.jinja`);
  return [SPECIAL_TOKENS_MAP, ADDED_TOKENS, TEMPLATE, ...templates];
}

/** Any program may keep a config.json, so one that makes no sense here is not an error. */
function readModelConfig(beside: ReadBeside): Promise<JsonObject | undefined> {
  return readObject("config.json", beside).catch((error: unknown) => {
    if (error instanceof PairmillError && error.code === "INVALID_TOKENIZER") return undefined;
    throw error;
  });
}

async function readObject(name: string, beside: ReadBeside): Promise<JsonObject | undefined> {
  const text = await beside(name);
  if (text === undefined) return undefined;
  try {
    const value: unknown = JSON.parse(text);
    if (isObject(value)) return value;
    throw new TypeError("not an object");
  } catch (cause) {
    throw new PairmillError("INVALID_TOKENIZER", `${name} is not a JSON object`, {
      hint: "mend it, or copy the tokenizer's files again",
      cause,
    });
  }
}

async function readTemplates(folder: string, beside: ReadBeside): Promise<unknown> {
  const main = await beside(TEMPLATE);
  const named = main === undefined ? [] : [{ name: "default", template: main }];
  for (const name of await templateNames(folder)) {
    const template = await beside(`${TEMPLATES}/${name}.jinja`);
    if (template) named.push({ name, template });
  }
  return named.every(({ name }) => name === "default") ? named[0]?.template : named;
}

async function templateNames(folder: string): Promise<string[]> {
  const files = await storageFor(folder).list(joinLocation(folder, TEMPLATES), {
    isOptional: true,
  });
  return files.flatMap(({ location }) => /^(.+)\.jinja$/.exec(nameOf(location))?.[1] ?? []);
}
