// User-defined pieces in tokenizer.json. SentencePiece adds its prefix once, and then finds them. No
// added token does that: a plain one starts a new text, which gets a prefix too, and a normalized
// one is itself given the prefix. So the file splits each off as a word, and has `ignore_merges`
// take that word whole. In memory they are `verbatim` added tokens, which encode far faster.
import { withoutAddedTokens } from "../formats/config.ts";
import type { Component } from "../pipeline/component.ts";
import { splitComponent } from "../pipeline/components/split.ts";
import { PRE_TOKENIZERS } from "../pipeline/components.ts";
import { literalRegex } from "../pipeline/fields.ts";
import { componentsOf, sequenceOf } from "../pipeline/sequence.ts";
import {
  type AddedToken,
  idsByToken,
  type JsonObject,
  type Model,
  specialToken,
} from "../tokenizer/model.ts";
import { isolate } from "../words/splits.ts";
import type { Spacing } from "./pipeline.ts";

/** Marks the regex as a list of user-defined pieces. It never matches. */
const LAST_BRANCH = String.raw`|[^\s\S]user_defined`;
/** Each is a place inside a byte piece, and a regex that ends there. */
const BYTE_PIECE_CUTS = [
  ["<0", "<(?=0x)"],
  ["0x", "0(?=x)"],
];

/** What makes an added token a user-defined piece. Where only spaces are edited, `normalized` does. */
export function userDefinedFlags({
  addDummyPrefix,
  removeExtraWhitespaces,
}: Spacing): Partial<AddedToken> {
  const isVerbatim = addDummyPrefix || removeExtraWhitespaces;
  return { special: false, normalized: true, ...(isVerbatim && { verbatim: true }) };
}

/** The model as tokenizer.json has it. */
export function splitUserPieces(model: Model): Model {
  const contents = model.added.filter(({ verbatim }) => verbatim).map(({ content }) => content);
  if (contents.length === 0) return model;
  return {
    ...model,
    pipeline: { ...model.pipeline, pre_tokenizer: preTokenizerFor(contents, model) },
    added: model.added.filter(({ verbatim }) => !verbatim),
    ignoreMerges: true,
    config: withoutAddedTokens(model.config, new Set(contents)),
  };
}

/** Undoes `splitUserPieces`, and leaves any other model as it is. */
export function joinUserPieces(model: Model): Model {
  const [first] = componentsOf(model.pipeline.pre_tokenizer, PRE_TOKENIZERS);
  const regex = (first?.pattern as JsonObject | undefined)?.Regex;
  if (!model.ignoreMerges || typeof regex !== "string" || !regex.endsWith(LAST_BRANCH))
    return model;
  const branches = regex.slice(0, -LAST_BRANCH.length).match(/(?:\\.|[^\\|])+/gs) ?? [];
  const contents = branches.map((branch) => branch.replace(/\\(.)/gs, "$1"));
  const ids = idsByToken(model.tokens);
  const pieces = contents.flatMap((content) => {
    const id = ids.get(content);
    const flags = { special: false, normalized: true, verbatim: true } as const;
    const isAdded = model.added.some((token) => token.id === id);
    return id === undefined || isAdded ? [] : [{ ...specialToken(id, content), ...flags }];
  });
  const joined: Model = {
    ...model,
    pipeline: { ...model.pipeline, pre_tokenizer: null },
    added: [...model.added, ...pieces].sort((a, b) => a.id - b.id),
    ignoreMerges: false,
  };
  const [written, read] = [splitUserPieces(joined), model].map(({ pipeline }) =>
    JSON.stringify(pipeline.pre_tokenizer),
  );
  return written === read ? joined : model;
}

function preTokenizerFor(contents: string[], model: Model): Component | null {
  const longestFirst = contents.toSorted((a, b) => b.length - a.length || (a < b ? -1 : 1));
  const splits = [isolate(longestFirst.map(literalRegex).join("|") + LAST_BRANCH)];
  // The text <0x41> must not be taken whole too. A cut that no other piece spans changes nothing else.
  const others = model.tokens.filter((token) => !/^<0x[0-9A-F]{2}>$/.test(token ?? ""));
  const [, cut] =
    BYTE_PIECE_CUTS.find(([pair]) => !others.some((token) => token?.includes(pair))) ?? [];
  if (model.byteFallback && cut) splits.push({ ...isolate(cut), behavior: "MergedWithPrevious" });
  return sequenceOf(splits.map(splitComponent), PRE_TOKENIZERS);
}
