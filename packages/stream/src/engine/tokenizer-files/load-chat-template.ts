import { PairmillError } from "@pairmill/core";
import { isFile } from "../../storage/is-file.ts";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import { readText } from "./load-tokenizer.ts";

/**
 * Reads the text for the option `chatTemplate`, from a Jinja file, or from a JSON file with a
 * `chat_template`, such as another tokenizer's `tokenizer_config.json`.
 */
export async function loadChatTemplate(path: string): Promise<string> {
  const location = resolveLocation(path);
  const hint = "give a Jinja file, such as chat_template.jinja";
  if (!(await isFile(location))) {
    throw new PairmillError("INPUT_NOT_FOUND", `${showLocation(location)}: no such file`, { hint });
  }
  const text = await readText(location);
  if (!location.endsWith(".json")) return text;
  try {
    const template: unknown = JSON.parse(text).chat_template;
    if (typeof template === "string") return template;
    throw new TypeError("chat_template is not a string");
  } catch (cause) {
    const message = `${showLocation(location)} is not JSON with one chat_template`;
    throw new PairmillError("INVALID_TOKENIZER", message, { hint, cause });
  }
}
