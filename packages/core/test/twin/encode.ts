// What encoding is, said as plainly as possible, and small tokenizers to try it on.
import { tokenizerFromLearned } from "../../src/tokenizer/from-learned.ts";
import { rolesOf, wordSettings } from "../../src/words/settings.ts";
import { BYTES_IN_ID_ORDER, toStandIns } from "../../src/words/stand-ins.ts";
import { twinWords } from "./words.ts";

const symbolsOf = (word, chars) => [...(chars ? word : toStandIns(Buffer.from(word)))];

/** The ids of ordinary text, from the content of tokenizer.json alone. */
export function twinEncoder({ model, decoder }, { pattern, regex, normalize }) {
  const ranks = new Map(model.merges.map((pair, rank) => [JSON.stringify(pair), rank]));
  const rankAt = (parts, i) => ranks.get(JSON.stringify(parts.slice(i, i + 2))) ?? Infinity;
  const merge = (parts) => {
    for (;;) {
      const found = parts.map((_, i) => rankAt(parts, i));
      const best = Math.min(...found);
      if (best === Infinity) return parts;
      parts.splice(found.indexOf(best), 2, model.merges[best].join(""));
    }
  };
  return (text) =>
    twinWords([text], { pattern, regex, normalize })
      .flatMap((word) => merge(symbolsOf(word, decoder.type === "Fuse")))
      .map((token) => model.vocab[token] ?? model.vocab[model.unk_token]);
}

/** A tokenizer whose merges are pairs of the text, picked by a fixed stride and not by count. */
export function tokenizerFor(text, mergeCount, options = {}) {
  const isChars = options.alphabet === "chars";
  const wordOptions = isChars ? { unkToken: "<unk>", ...options } : options;
  const settings = wordSettings(wordOptions);
  let words = twinWords([text], wordOptions).map((word) => symbolsOf(word, isChars));
  const chars = [...new Set(words.flat())].map((char) => char.codePointAt(0)).sort((a, b) => a - b);
  const alphabet = isChars ? String.fromCodePoint(...chars) : toStandIns(BYTES_IN_ID_ORDER);
  const tokens = [...settings.specials, ...alphabet];
  const merges = [];
  for (let step = 1; step <= mergeCount; step++) {
    words = words.filter((word) => word.length > 1);
    const word = words[(step * 7919) % words.length];
    if (!word) break;
    const at = (step * 104729) % (word.length - 1);
    const [left, right] = word.slice(at);
    merges.push(tokens.indexOf(left), tokens.indexOf(right));
    tokens.push(left + right);
    for (const parts of words) {
      for (let i = 0; i < parts.length; i++) {
        if (parts[i] === left && parts[i + 1] === right) parts.splice(i, 2, left + right);
      }
    }
  }
  const roles = rolesOf(wordOptions);
  return tokenizerFromLearned({
    words: settings,
    roles,
    learning: {},
    chars: isChars ? chars : null,
    merges,
  });
}
