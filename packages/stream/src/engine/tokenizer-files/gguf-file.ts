// A GGUF file that holds a vocabulary and no tensors.
import type { GGUFTypedMetadata } from "@huggingface/gguf";
import type { Tokenizer } from "@pairmill/core";
import { ggufVocabulary, inexactGguf, modelOf } from "@pairmill/core/internal";
import { importOptional } from "../../storage/optional-dependency.ts";
import type { RunOptions } from "../run-options.ts";

export async function writeGguf(
  tokenizer: Tokenizer,
  { inexact, onProgress }: { inexact?: boolean } & Pick<RunOptions, "onProgress">,
): Promise<Uint8Array> {
  const { ggml, chatTemplates, differences } = ggufVocabulary(modelOf(tokenizer));
  if (differences.length > 0) {
    const refusal = inexactGguf(differences, modelOf(tokenizer));
    if (!inexact) throw refusal;
    onProgress?.({ type: "warning", message: refusal.message });
  }
  const { GGUFValueType, serializeGgufMetadata } = await importOptional(
    "@huggingface/gguf",
    "GGUF files",
    () => import("@huggingface/gguf"),
  );
  const { ARRAY, BOOL, FLOAT32, INT32, STRING, UINT32 } = GGUFValueType;
  const values = Object.entries({
    version: 3,
    tensor_count: 0n,
    // llama.cpp loads no file without an architecture, and this one asks nothing of a vocabulary.
    "general.architecture": "llama",
    ...Object.fromEntries(
      Object.entries(ggml).map(([key, value]) => [`tokenizer.ggml.${key}`, value]),
    ),
    ...chatTemplateKeys(chatTemplates),
  }).filter(([, value]) => value !== undefined);
  const typed = values.map(([key, value]) => {
    if (Array.isArray(value)) {
      const subType = key.endsWith("scores")
        ? FLOAT32
        : key.endsWith("token_type")
          ? INT32
          : STRING;
      return [key, { type: ARRAY, subType, value }];
    }
    const type = typeof value === "string" ? STRING : typeof value === "boolean" ? BOOL : UINT32;
    return [key, { type, value }];
  });
  return serializeGgufMetadata(Object.fromEntries(typed) as GGUFTypedMetadata);
}

function chatTemplateKeys(templates: Map<string, string>): Record<string, unknown> {
  const named = [...templates].filter(([name]) => name !== "default");
  return {
    "tokenizer.chat_template": templates.get("default"),
    ...Object.fromEntries(named.map(([name, text]) => [`tokenizer.chat_template.${name}`, text])),
    "tokenizer.chat_templates": named.length > 0 ? named.map(([name]) => name) : undefined,
  };
}
