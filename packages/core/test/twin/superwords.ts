// The slow twin's superwords: split the text again, encode it, and go on merging.
import { twinLearn, twinTrain } from "./merges.ts";
import { twinWords } from "./words.ts";

const splitting = (digits) =>
  String.raw`\p{N}{1,${digits}}| ?[^\p{White_Space}\p{L}\p{N}]{2,}[\r\n/]*| +(?!\P{White_Space})`;

/** Each document counts `weights[i]` times. `first` gives the merges before the superwords. */
export function twinSuperwords(documents, options, { weights = [], first = undefined } = {}) {
  const { vocabSize, superwords, maxTokenWords = 4, maxWordBytes, pattern, digits } = options;
  const start = first ?? twinTrain(documents, { ...options, vocabSize: vocabSize - superwords });
  const unkToken = options.alphabet === "chars" ? "<unk>" : undefined;
  const regex = splitting(digits ?? (pattern === "qwen2" ? 1 : 3));
  const whole = { ...options, unkToken, pattern: undefined, digits: undefined, regex };
  const counts = new Map();
  for (const [i, document] of documents.entries()) {
    let words = twinWords([document], { ...whole, maxWordBytes: Infinity });
    if (maxWordBytes) {
      const lines = words.flatMap((word) =>
        linesOf(word, start.tokens.slice(-start.merges.length)),
      );
      words = twinWords(lines, { regex: "[^]+", maxWordBytes });
    }
    for (const word of words) counts.set(word, (counts.get(word) ?? 0) + (weights[i] ?? 1));
  }
  const forbids = (token) =>
    token.includes(": ") ||
    /\n[^\n\r]/.test(token) ||
    token.split(" ").filter(Boolean).length > maxTokenWords;
  const limits = { vocabSize: start.tokens.length + superwords, minWordCount: 1 };
  return twinLearn(counts, { ...options, ...limits, rules: { forbids }, start });
}

/** The limit on a word's length starts afresh at each line feed that no token goes past. */
function linesOf(word, tokens) {
  const lines = [];
  for (const line of word.split(/(?<=\n)(?![\r\n])/)) {
    const joint = `\n${Buffer.from(line).latin1Slice(0, 1)}`;
    const isJoined = lines.length > 0 && tokens.some((token) => token.includes(joint));
    lines.push(isJoined ? lines.pop() + line : line);
  }
  return lines;
}
