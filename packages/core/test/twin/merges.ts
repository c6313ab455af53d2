// The slow twin's second half: count every pair, merge the best, and start again.
import { isUtf8 } from "node:buffer";
import { twinCounts } from "./words.ts";

// Tokens are strings with one character for each byte.
const bytesOf = (text) => Buffer.from(text).latin1Slice();
const ALL_BYTES = Array.from({ length: 256 }, (_, byte) => String.fromCharCode(byte));
const VISIBLE = /[!-~¡-¬®-ÿ]/;

/** Returns every token in id order, and the merges as pairs of ids. */
export function twinTrain(documents, options) {
  const unkToken = options.unkToken ?? (options.alphabet === "chars" ? "<unk>" : undefined);
  return twinLearn(twinCounts(documents, { ...options, unkToken }), { ...options, unkToken });
}

export function twinLearn(counts, options) {
  const {
    vocabSize = 32768,
    minFrequency = 2,
    maxTokenBytes = Infinity,
    minWordCount = 1,
    rules = {},
    start = undefined,
  } = options;
  const kept = [...counts].filter(([, count]) => count >= minWordCount);
  const isChars = options.alphabet === "chars";
  const { specials = [], bosToken, eosToken, padToken, unkToken } = options;
  const named = new Set([...specials, bosToken, eosToken, padToken, unkToken].filter(Boolean));
  const tokens = start?.tokens.slice(0, start.tokens.length - start.merges.length) ?? [
    ...[...named].map(bytesOf),
    ...(isChars ? charsOf(kept, options) : byteAlphabet()),
  ];

  // A character that is left out has the id -1.
  const ids = new Map(tokens.map((token, id) => [token, id]));
  const symbolsOf = (word) => (isChars ? [...word].map(bytesOf) : [...bytesOf(word)]);
  const words = kept.map(([word, count]) => ({
    ids: symbolsOf(word).map((s) => ids.get(s) ?? -1),
    count,
  }));

  const merges = [];
  function merge([left, right]) {
    for (const word of words) {
      for (let i = 0; i < word.ids.length; i++) {
        if (word.ids[i] === left && word.ids[i + 1] === right) word.ids.splice(i, 2, tokens.length);
      }
    }
    tokens.push(tokens[left] + tokens[right]);
    merges.push([left, right]);
  }
  start?.merges.forEach(merge);
  while (tokens.length < vocabSize) {
    const pairs = new Map();
    for (const word of words) {
      for (let i = 1; i < word.ids.length; i++) {
        const key = word.ids[i - 1] * 32768 + word.ids[i];
        if (word.ids[i - 1] >= 0 && word.ids[i] >= 0)
          pairs.set(key, (pairs.get(key) ?? 0) + word.count);
      }
    }
    const spell = (key) => tokens[key >> 15] + tokens[key % 32768];
    const best = [...pairs]
      .filter(([, count]) => count >= minFrequency)
      .sort(
        ([a, aCount], [b, bCount]) =>
          bCount - aCount || rules.compareTies?.(spell(a), spell(b)) || a - b,
      )
      .map(([key]) => [key >> 15, key % 32768])
      .find(([left, right]) => {
        const token = tokens[left] + tokens[right];
        if (rules.forbids?.(token) || rules.passesOver?.(tokens[left], tokens[right])) return false;
        if (options.wholeCharacters && !keepsWhole(tokens[left], tokens[right])) return false;
        return token.length <= maxTokenBytes && !tokens.includes(token);
      });
    if (!best) break;
    merge(best);
  }
  return { tokens, merges };
}

function keepsWhole(left, right) {
  const isWhole = (token) => isUtf8(Buffer.from(token, "latin1"));
  if (isWhole(left)) return isWhole(right);
  // The leading ones of a character's first byte give its length.
  const length = Math.clz32(~left.charCodeAt(0) << 24);
  return left.length < length && length > 1 && /^[\x80-\xbf]$/.test(right);
}

function byteAlphabet() {
  return [
    ...ALL_BYTES.filter((byte) => VISIBLE.test(byte)),
    ...ALL_BYTES.filter((byte) => !VISIBLE.test(byte)),
  ];
}

function charsOf(counts, { minCharCount = 1 }) {
  const totals = new Map();
  for (const [word, count] of counts)
    for (const char of word) totals.set(char, (totals.get(char) ?? 0) + count);
  return [...totals.keys()]
    .filter((char) => totals.get(char) >= minCharCount)
    .map(bytesOf)
    .sort();
}
