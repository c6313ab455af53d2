// `transformers` keeps parts of a tokenizer's configuration in files of their own, and reads the
// same parts from tokenizer_config.json. Gathered there, they survive extending and exporting.
import { PairmillError } from "@pairmill/core";
import { isObject } from "../../corpus/documents/record-values.ts";
import { joinLocation, nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";

const TEMPLATES = "additional_chat_templates";

/** The text of a file in the tokenizer's folder, if it is there. */
export type ReadBeside = (name: string) => Promise<string | undefined>;

export async function readConfig(folder: string, beside: ReadBeside): Promise<object | undefined> {
  const config = await readObject("tokenizer_config.json", beside);
  const roles = await readObject("special_tokens_map.json", beside);
  const template = await readTemplates(folder, beside);
  if (!config && !roles && !template) return undefined;
  return { ...roles, ...config, ...(template ? { chat_template: template } : {}) };
}

async function readObject(name: string, beside: ReadBeside): Promise<object | undefined> {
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
  const main = await beside("chat_template.jinja");
  const named = main === undefined ? [] : [{ name: "default", template: main }];
  for (const { location } of await storageFor(folder).list(joinLocation(folder, TEMPLATES))) {
    const name = /^(.+)\.jinja$/.exec(nameOf(location))?.[1];
    const template = name && (await beside(`${TEMPLATES}/${name}.jinja`));
    if (name && template) named.push({ name, template });
  }
  return named.every(({ name }) => name === "default") ? named[0]?.template : named;
}
