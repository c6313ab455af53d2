// Learning numbers the tokens that are cut out of the text first, then the alphabet, then the merges.
// Finishing moves those ids and adds to them. Only the order of the alphabet and the merges breaks
// ties, and that never changes, so one list of merges serves every way to finish it.
import { withAddedTokens, withGenericClass } from "../formats/config.ts";
import { type AddedToken, idsByToken, type Model, specialToken } from "../tokenizer/model.ts";
import { renumber } from "../tokenizer/renumber.ts";
import { modelOf, type Tokenizer, tokenizerOf } from "../tokenizer/tokenizer.ts";
import { withBosAndEos } from "./bos-eos.ts";
import type { FinishSettings } from "./settings.ts";

export function finishTokenizer(learned: Tokenizer, finish: FinishSettings | undefined): Tokenizer {
  if (!finish) return learned;
  const { like, specialsAt } = finish;
  let model = modelOf(learned);
  if (like) model = { ...model, ...like, config: withGenericClass(like.config) };
  model = withTokens(model, finish.tokens);
  if (specialsAt) model = renumber(model, inOrder(model, finish.tokens, specialsAt));
  const reserved = reservedTokens(finish.reserved, model.tokens);
  model = withTokens(
    model,
    reserved.map((content) => specialToken(0, content)),
  );
  const config = withAddedTokens({ ...model.config, ...finish.config }, model.added);
  return tokenizerOf(withBosAndEos({ ...model, config }, model, finish));
}

/** The first names that are free. A base may have reserved some already. */
export function reservedTokens(count: number, taken: Model["tokens"]): string[] {
  const used = new Set(taken.filter((token) => token?.startsWith("<|reserved_")));
  const names: string[] = [];
  for (let number = 0; names.length < count; number++) {
    const name = `<|reserved_${number}|>`;
    if (!used.has(name)) names.push(name);
  }
  return names;
}

/** As in `tokenizers`, an added token that the vocabulary has already keeps that id. */
function withTokens(model: Model, wanted: readonly AddedToken[]): Model {
  if (wanted.length === 0) return model;
  const tokens = model.tokens.slice();
  const ids = idsByToken(tokens);
  const added = new Map(model.added.map((token) => [token.content, token]));
  for (const token of wanted) {
    const id = ids.get(token.content) ?? tokens.push(token.content) - 1;
    added.set(token.content, { ...token, id });
  }
  const sorted = [...added.values()].sort((a, b) => a.id - b.id);
  return { ...model, tokens, listedSize: tokens.length, added: sorted };
}

function inOrder(
  model: Model,
  added: readonly AddedToken[],
  specialsAt: "first" | "last",
): string[] {
  const specials = added.filter(({ special }) => special).map(({ content }) => content);
  const others = added.filter(({ special }) => !special).map(({ content }) => content);
  const isAdded = new Set([...specials, ...others]);
  const learned = (model.tokens as string[]).filter((token) => !isAdded.has(token));
  return specialsAt === "first"
    ? [...specials, ...learned, ...others]
    : [...learned, ...specials, ...others];
}
