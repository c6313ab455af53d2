import { PairmillError } from "../error.ts";
import { invalidOption, wholeNumber } from "../option.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { alphabetIds } from "./alphabet.ts";
import { forEachMerge, idsByToken, type JsonObject, type Model } from "./model.ts";

/** Keeps the added tokens, the alphabet and the earliest merges. Ids close up, in their order. */
export function truncate(model: Model, vocabSize: number): Model {
  const kept = keptIds(model, wholeNumber("vocabSize", vocabSize, 1));
  const newIds = new Map(kept.map((id, newId) => [id, newId]));
  const merges: number[] = [];
  forEachMerge(model, (left, right, result) => {
    if (!newIds.has(result) || !newIds.has(left) || !newIds.has(right)) return;
    for (const id of [left, right, result]) merges.push(newIds.get(id) as number);
  });
  const tokens = kept.map((id) => model.tokens[id]);
  const ids = idsByToken(tokens);
  const postProcessor = renumberProcessor(model.pipeline.post_processor, ids);
  return {
    ...model,
    tokens,
    merges: Uint32Array.from(merges),
    added: model.added.map((token) => ({ ...token, id: newIds.get(token.id) as number })),
    listedSize: kept.filter((id) => id < model.listedSize).length,
    unkId: model.unkId === null ? null : (newIds.get(model.unkId) as number),
    pipeline: { ...model.pipeline, post_processor: postProcessor },
    padding: model.padding && {
      ...model.padding,
      pad_id: ids.get(String(model.padding.pad_token)) ?? model.padding.pad_id,
    },
    config: renumberConfig(model.config, ids),
  };
}

function keptIds(model: Model, vocabSize: number): number[] {
  const inOrder = new Set([...model.added.map(({ id }) => id), ...alphabetIds(model)]);
  const smallest = inOrder.size;
  forEachMerge(model, (_left, _right, result) => inOrder.add(result));
  for (const [id, token] of model.tokens.entries()) if (token !== undefined) inOrder.add(id);
  if (vocabSize < smallest || vocabSize > inOrder.size) {
    throw invalidOption(
      `\`vocabSize\` cannot be ${vocabSize}`,
      `the tokenizer has ${inOrder.size} tokens, and needs ${smallest} for its special tokens and alphabet`,
    );
  }
  return [...inOrder].slice(0, vocabSize).sort((a, b) => a - b);
}

/** Post-processors name their tokens as `[token, id]` or as `{ tokens, ids }`. */
function renumberProcessor(
  processor: Pipeline["post_processor"],
  ids: Map<string, number>,
): Pipeline["post_processor"] {
  const idOf = (token: string): number => {
    const id = ids.get(token);
    if (id !== undefined) return id;
    const problem = `the post_processor needs ${JSON.stringify(token)}, which would be cut`;
    throw new PairmillError("UNSUPPORTED", problem, { hint: "give a larger `vocabSize`" });
  };
  return JSON.parse(JSON.stringify(processor), (key, value) => {
    if ((key === "sep" || key === "cls") && Array.isArray(value)) return [value[0], idOf(value[0])];
    return Array.isArray(value?.tokens) ? { ...value, ids: value.tokens.map(idOf) } : value;
  });
}

function renumberConfig(config: JsonObject, ids: Map<string, number>): JsonObject {
  if (!config.added_tokens_decoder) return config;
  const entries = Object.values(config.added_tokens_decoder as Record<string, { content: string }>)
    .filter(({ content }) => ids.has(content))
    .map((entry) => [ids.get(entry.content), entry]);
  return { ...config, added_tokens_decoder: Object.fromEntries(entries) };
}
