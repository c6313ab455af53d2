import { PairmillError } from "../error.ts";
import { withAddedTokens } from "../formats/config.ts";
import type { Pipeline } from "../pipeline/pipeline.ts";
import { forEachMerge, idsByToken, type Model } from "./model.ts";

/** The model with just these tokens, in this order. They must include every added token. */
export function renumber(model: Model, tokens: string[]): Model {
  const ids = idsByToken(tokens);
  const newIds = model.tokens.map((token) => (token === undefined ? undefined : ids.get(token)));
  const merges: number[] = [];
  const isKept: boolean[] = [];
  forEachMerge(model, (...merge) => {
    const renumbered = merge.map((id) => newIds[id]);
    isKept.push(!renumbered.includes(undefined));
    if (isKept.at(-1)) merges.push(...(renumbered as number[]));
  });
  const added = model.added
    .map((token) => ({ ...token, id: newIds[token.id] as number }))
    .sort((a, b) => a.id - b.id);
  return {
    ...model,
    tokens,
    merges: Uint32Array.from(merges),
    ...(model.ranks && { ranks: model.ranks.filter((_, index) => isKept[index]) }),
    added,
    listedSize: tokens.length,
    unkId: model.unkId === null ? null : (newIds[model.unkId] as number),
    pipeline: {
      ...model.pipeline,
      post_processor: renumberProcessor(model.pipeline.post_processor, (token) => idIn(ids, token)),
    },
    padding: model.padding && {
      ...model.padding,
      pad_id: ids.get(String(model.padding.pad_token)) ?? model.padding.pad_id,
    },
    config: withAddedTokens(model.config, added),
  };
}

/** The tokens that the post-processor adds, which need not be added tokens. */
export function processorIds({ pipeline, tokens }: Model): number[] {
  const ids: number[] = [];
  renumberProcessor(pipeline.post_processor, (token) => ids.push(tokens.indexOf(token)));
  return ids.filter((id) => id >= 0);
}

function idIn(ids: Map<string, number>, token: string): number {
  const id = ids.get(token);
  if (id !== undefined) return id;
  const problem = `the post_processor needs ${JSON.stringify(token)}, which the vocabulary lacks`;
  throw new PairmillError("UNSUPPORTED", problem, { hint: "make it an added token" });
}

/** Post-processors name their tokens as `[token, id]` or as `{ tokens, ids }`. */
function renumberProcessor(
  processor: Pipeline["post_processor"],
  idOf: (token: string) => number,
): Pipeline["post_processor"] {
  return JSON.parse(JSON.stringify(processor), (key, value) => {
    if ((key === "sep" || key === "cls") && Array.isArray(value)) return [value[0], idOf(value[0])];
    return Array.isArray(value?.tokens) ? { ...value, ids: value.tokens.map(idOf) } : value;
  });
}
