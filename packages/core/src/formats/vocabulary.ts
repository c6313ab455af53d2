// The vocabulary, merges and added tokens, which tokenizer.json and GPT-2's files spell alike.
import { PairmillError } from "../error.ts";
import type { AddedToken, JsonObject, Model } from "../tokenizer/model.ts";
import { malformed, objectAt, placeToken, quote, textAt } from "./fields.ts";

export type TokenIds = Pick<Map<string, number>, "get" | "has" | "size"> & {
  set(token: string, id: number): void;
};

/** Looks tokens up in a parsed vocabulary, since a Map of them takes half as long to build as to parse it. */
class VocabIds implements TokenIds {
  size: number;
  readonly #vocab: JsonObject;
  /** The vocabulary may be the caller's own object, and so is not changed. */
  readonly #added = new Map<string, number>();

  constructor(vocab: JsonObject, size: number) {
    this.#vocab = vocab;
    this.size = size;
  }

  get(token: string): number | undefined {
    // Nothing that an object inherits is a number.
    const id = this.#vocab[token];
    return typeof id === "number" ? id : this.#added.get(token);
  }

  has(token: string): boolean {
    return this.get(token) !== undefined;
  }

  set(token: string, id: number): void {
    if (!this.has(token)) this.size++;
    this.#added.set(token, id);
  }
}

export function readVocab(vocab: JsonObject): { tokens: Model["tokens"]; ids: TokenIds } {
  const tokens: Model["tokens"] = [];
  const names = Object.keys(vocab);
  for (const token of names) placeToken(tokens, token, vocab[token]);
  if (names.length === 0) throw malformed("the vocabulary is empty");
  return { tokens, ids: new VocabIds(vocab, names.length) };
}

/** Each merge is `"left right"` or `["left", "right"]`. The right part loses its subword prefix. */
export function readMerges(
  list: unknown[],
  { tokens, ids }: ReturnType<typeof readVocab>,
  subwordPrefix = "",
): Uint32Array {
  const merges = new Uint32Array(list.length * 3);
  let rank = 0;
  function idOf(token: string): number {
    const id = ids.get(token);
    if (id !== undefined) return id;
    throw malformed(`merge ${rank + 1} needs ${quote(token)}, which is not in the vocabulary`);
  }
  for (let result = 0; rank < list.length; rank++) {
    const merge = list[rank];
    const pair: unknown = typeof merge === "string" ? merge.split(" ") : merge;
    const isPair = Array.isArray(pair) && pair.length === 2;
    const left: unknown = isPair && pair[0];
    const right: unknown = isPair && pair[1];
    if (typeof left !== "string" || typeof right !== "string" || !left || !right) {
      throw malformed(`merge ${rank + 1}, ${quote(merge)}, is not a pair of tokens`);
    }
    merges[3 * rank] = idOf(left);
    merges[3 * rank + 1] = idOf(right);
    // A merge usually makes the next token or the last one again, which spares joining and hashing.
    const end = subwordPrefix ? right.slice(subwordPrefix.length) : right;
    if (isJoined(tokens[result + 1], left, end)) result++;
    else if (!isJoined(tokens[result], left, end)) result = idOf(left + end);
    merges[3 * rank + 2] = result;
  }
  return merges;
}

function isJoined(token: string | undefined, left: string, right: string): boolean {
  if (token?.length !== left.length + right.length) return false;
  return token.startsWith(left) && token.endsWith(right);
}

/**
 * Adds the tokens to `tokens` and `ids`. Like Hugging Face, it disregards the id in an entry: a
 * token has its id in the vocabulary, or else the next after the vocabulary and the added tokens.
 */
export function readAddedTokens(
  entries: unknown[],
  tokens: Model["tokens"],
  ids: TokenIds,
): AddedToken[] {
  const added = new Map<string, AddedToken>();
  let nextId = ids.size;
  for (const value of entries) {
    const entry = objectAt(value, "an added token");
    const content = textAt(entry.content, "the content of an added token");
    const id = ids.get(content) ?? nextId;
    nextId = Math.max(nextId, id + 1);
    placeToken(tokens, content, id);
    ids.set(content, id);
    const special = entry.special === true;
    added.set(content, {
      id,
      content,
      special,
      singleWord: entry.single_word === true,
      lstrip: entry.lstrip === true,
      rstrip: entry.rstrip === true,
      normalized: (entry.normalized ?? !special) === true,
    });
  }
  return [...added.values()].sort((a, b) => a.id - b.id);
}

export function addedTokenEntry(token: AddedToken): JsonObject {
  const { content, singleWord, lstrip, rstrip, normalized, special } = token;
  return { content, single_word: singleWord, lstrip, rstrip, normalized, special };
}

/** Each token as JSON, and `null` for an unused id. One call costs far less than one for each. */
export function quoteAll(tokens: Model["tokens"]): string[] {
  return JSON.stringify(tokens, null, 1).slice("[\n ".length, -"\n]".length).split(",\n ");
}

/** The entries of a vocabulary, in id order: an object would put tokens such as "10" first. */
export function vocabText(quoted: string[], size: number, separator: string): string {
  const parts: string[] = [];
  for (let id = 0; id < size; id++) {
    if (quoted[id] !== "null") parts.push(quoted[id], `: ${id}`, separator);
  }
  parts.pop();
  return parts.join("");
}

/** tiktoken lets special tokens share an id, and nothing else does. */
export function refuseSharedIds({ added, tokens }: Model, format: string): void {
  const alias = added.find(({ id, content }) => tokens[id] !== content);
  if (!alias) return;
  throw new PairmillError(
    "UNSUPPORTED",
    `${format} cannot express ${quote(tokens[alias.id])} and ${quote(alias.content)}, which share the id ${alias.id}`,
    { hint: "leave one of them out of the special tokens of the .tiktoken file" },
  );
}
