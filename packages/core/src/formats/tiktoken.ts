// tiktoken's ranks: a line for each token, with its bytes in base64 and its rank, which is its id.
// The file holds neither the pattern nor the special tokens, so an export puts those beside it.

import { hasPrefixSpace, pipelineFor, storedPipeline } from "../pipeline/pipeline.ts";
import { symbolIds } from "../tokenizer/alphabet.ts";
import {
  forEachMerge,
  type Model,
  PLAIN_BPE,
  specialIds,
  specialToken,
} from "../tokenizer/model.ts";
import { TokenBytes } from "../tokenizer/token-bytes.ts";
import type { PatternName } from "../words/patterns.ts";
import { STAND_INS } from "../words/stand-ins.ts";
import { obstacleToByteLevel } from "./byte-level-only.ts";
import { configFor, configText, END_OF_TEXT } from "./config.ts";
import { inexpressible, malformed, placeToken, quote, textAt, unsupported } from "./fields.ts";
import { mergesOfRanks } from "./ranks.ts";
import { obstacleInRegex, readPattern, writePattern } from "./tiktoken-pattern.ts";

/** What a `.tiktoken` file does not say. Give either `pattern` or `regex`. */
export interface TiktokenOptions {
  /** The built-in pattern: `gpt2` for r50k and p50k, `cl100k`, or `o200k`. */
  pattern?: PatternName;
  /** tiktoken's `pat_str`. Text between its matches is encoded too, where tiktoken drops it. */
  regex?: string | readonly string[];
  /** The id of each special token. `<|endoftext|>` becomes the end-of-sequence token. */
  specials?: Readonly<Record<string, number>>;
}

const RANK_LINE = /^([A-Za-z0-9+/]+={0,2}|=) (\d+)$/;
/** Whisper's ranks end in a token of no bytes, which is spelled so. */
const EMPTY_TOKEN = "=";
const FORMAT = "a .tiktoken file";

export function readTiktoken(text: string, options: TiktokenOptions): Model {
  const ranks = readRanks(text);
  const tokens = ranks.slice();
  const words = readPattern(options, ranks);
  const pipeline = pipelineFor({ ...words, normalize: null }, "bytes");
  const specials = Object.entries(options.specials ?? {}).sort(([, a], [, b]) => a - b);
  for (const [content, id] of specials) {
    if (ranks.includes(content))
      throw unsupported(`a special token with a rank, ${quote(content)},`);
    // Special tokens may share an id, which then decodes to the first of them.
    const isShared = tokens[id] !== undefined && ranks[id] === undefined;
    if (!isShared) placeToken(tokens, textAt(content, "a special token"), id);
  }
  const { merges, hasWholeWords } = mergesOfRanks(ranks);
  return {
    ...PLAIN_BPE,
    pipeline,
    tokens,
    merges,
    added: specials.map(([content, id]) => specialToken(id, content)),
    listedSize: tokens.length,
    ignoreMerges: hasWholeWords,
    config: configFor(
      options.specials?.[END_OF_TEXT] === undefined ? {} : { eosToken: END_OF_TEXT },
    ),
  };
}

function readRanks(text: string): Model["tokens"] {
  const tokens: Model["tokens"] = [];
  const seen = new Set<string>();
  for (const [index, line] of text.split(/\r?\n/).entries()) {
    if (line === "") continue;
    const match = RANK_LINE.exec(line);
    if (!match || (match[1].length % 4 !== 0 && match[1] !== EMPTY_TOKEN)) {
      throw malformed(`line ${index + 1} is not a token in base64 and its rank`);
    }
    const binary = match[1] === EMPTY_TOKEN ? "" : atob(match[1]);
    let token = "";
    for (let i = 0; i < binary.length; i++) token += STAND_INS[binary.charCodeAt(i)];
    if (seen.has(token)) throw malformed(`line ${index + 1} repeats the token ${match[1]}`);
    seen.add(token);
    placeToken(tokens, token, Number(match[2]));
  }
  for (let byte = 0; byte < 256; byte++) {
    if (!seen.has(STAND_INS[byte])) throw malformed(`byte ${byte} has no rank`);
  }
  return tokens;
}

export function writeTiktoken(model: Model): Record<string, string> {
  const bytes = new TokenBytes(model);
  const specials = specialIds(model);
  const ranks = model.tokens.map((token, id) => (specials.has(id) ? undefined : token));
  const literal = [...bytes.literal].find((id) => !specials.has(id));
  const obstacle =
    obstacleToByteLevel(model) ??
    obstacleTo(model) ??
    (literal === undefined
      ? obstacleInMerges(model, ranks)
      : "tokens that are not spelled in bytes");
  if (obstacle) throw inexpressible(FORMAT, obstacle);
  const lines = ranks.map((token, id) =>
    token === undefined ? "" : `${toBase64(bytes.of(id)) || EMPTY_TOKEN} ${id}\n`,
  );
  return {
    "tokenizer.tiktoken": lines.join(""),
    "tiktoken.json": configText({
      pat_str: writePattern(storedPipeline(model.pipeline)),
      special_tokens: Object.fromEntries(model.added.map(({ content, id }) => [content, id])),
    }),
  };
}

function toBase64(bytes: Uint8Array): string {
  return btoa(bytes.reduce((text, byte) => text + String.fromCharCode(byte), ""));
}

function obstacleTo(model: Model): string | undefined {
  const { pattern, regex } = storedPipeline(model.pipeline);
  if (symbolIds(model).size < 256) return "an alphabet that lacks some bytes";
  if (pattern === "whitespace") return "the whitespace pattern, which drops text";
  if (pattern === "deepseek3") return "the deepseek3 pattern, which is three splits in a row";
  if (hasPrefixSpace(model.pipeline)) return "a prefix space";
  for (const { content, special, lstrip, rstrip, singleWord } of model.added) {
    if (!special) return `the added token ${quote(content)}, which is not special`;
    if (lstrip || rstrip || singleWord) return `the flags of the special token ${quote(content)}`;
  }
  return regex === null ? undefined : obstacleInRegex(regex);
}

/** Ranks stand for merges only if ids follow the merges' order and each token forms as listed. */
function obstacleInMerges(model: Model, ranks: Model["tokens"]): string | undefined {
  const pairs = new Set<number>();
  const pairKey = (left: number, right: number): number => left * ranks.length + right;
  let lastResult = 0;
  let obstacle: string | undefined;
  forEachMerge(model, (left, right, result) => {
    if (result < lastResult) obstacle = "ids that are not in the order of their merges";
    if (!ranks[result]) obstacle = `a merge that spells the special ${quote(model.tokens[result])}`;
    lastResult = result;
    pairs.add(pairKey(left, right));
  });
  const derived = mergesOfRanks(ranks);
  forEachMerge(derived, (left, right, result) => {
    if (pairs.has(pairKey(left, right))) return;
    obstacle ??= `the token ${quote(model.tokens[result])}, which tiktoken would form differently`;
  });
  if (derived.hasWholeWords && !model.ignoreMerges) obstacle ??= "tokens that no text encodes to";
  return obstacle;
}
