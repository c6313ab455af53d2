// What a sequence of splits does, said with lists of spans, and splits to try it on.
import fc from "fast-check";
import type { Split } from "../../src/words/splits.ts";
import { fromStandIns, toStandIns } from "../../src/words/stand-ins.ts";

/** The words, one Latin-1 character a byte. JavaScript reads the regexes. */
export function twinSplit(documents: string[], splits: Split[]): string[] {
  const run = (words: string[], standIns: boolean) =>
    splits
      .filter((split) => split.standIns === standIns)
      .reduce((all, split) => all.flatMap((word) => splitWord(word, split)), words);
  const spelled = run(documents, false).map((word) => toStandIns(Buffer.from(word)));
  return run(spelled, true)
    .filter((word) => word !== "")
    .map((word) => Buffer.from(fromStandIns(word)).latin1Slice());
}

function splitWord(word: string, { regex, behavior, invert }: Split): string[] {
  const spans: [text: string, isDelimiter: boolean][] = [];
  let end = 0;
  for (const { 0: text, index } of word.matchAll(new RegExp(regex, "gu"))) {
    if (text === "" && index === end && spans.length > 0) continue;
    // V8 finds empty matches inside a surrogate pair.
    if (!word.slice(0, index).isWellFormed()) continue;
    if (index > end) spans.push([word.slice(end, index), invert]);
    spans.push([text, !invert]);
    end = index + text.length;
  }
  if (end < word.length) spans.push([word.slice(end), invert]);

  const words: string[] = [];
  for (const [i, [text, isDelimiter]] of spans.entries()) {
    const wasDelimiter = spans[i - 1]?.[1];
    const joins = {
      MergedWithPrevious: isDelimiter && !wasDelimiter,
      MergedWithNext: wasDelimiter && !isDelimiter,
      Contiguous: wasDelimiter === isDelimiter,
    }[behavior];
    if (joins && i > 0) words.push(words.pop() + text);
    else if (behavior !== "Removed" || !isDelimiter) words.push(text);
  }
  return words;
}

const CLASSES = String.raw`a b 1 é 中 Ġ ² \n [ab] [^a] [^\s\p{L}] \p{L} \p{Lu} \p{N} \s \S`.split(
  " ",
);
const SHARED_REPEATS = ["", "", "", "+", "+", "*", "?", "{2}", "{1,3}", "+?", "*?", "??"];

/** Regexes that JavaScript and Oniguruma read alike, or with `oniguruma`, ones in its dialect. */
function regexes(oniguruma: boolean): fc.Arbitrary<string> {
  const repeat = fc.constantFrom(...SHARED_REPEATS, ...(oniguruma ? ["++", "*+", "?+"] : []));
  const char = fc.constantFrom(" ", ...CLASSES);
  const assertion = fc.constantFrom("\\b", "\\B", "^", "$", "\\A", "\\z");
  const opening = fc.constantFrom("(?:", "(?=", "(?!", ...(oniguruma ? ["(?>", "(?i:"] : []));
  const join = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((all) => all.join(""));
  const list = (part: fc.Arbitrary<string>, glue: string) =>
    fc.array(part, { minLength: 1, maxLength: 3 }).map((all) => all.join(glue));
  const close = fc.constant(")");
  const ofDepth = (depth: number): fc.Arbitrary<string> => {
    const rare = [join(fc.constantFrom("(?<=", "(?<!"), char, close)];
    if (oniguruma) rare.push(assertion);
    if (depth > 0) {
      const inner = ofDepth(depth - 1);
      const group = join(opening, inner, close);
      rare.push(group, join(fc.constant("(?:"), char, group, close, repeat));
    }
    return list(list(fc.oneof({ arbitrary: join(char, repeat), weight: 8 }, ...rare), ""), "|");
  };
  return ofDepth(1);
}

export function splitSequences(oniguruma: boolean): fc.Arbitrary<Split[]> {
  const split = fc.record({
    regex: regexes(oniguruma),
    behavior: fc.constantFrom(
      ...["Isolated", "Removed", "MergedWithPrevious", "MergedWithNext", "Contiguous"],
    ),
    invert: fc.boolean(),
  });
  return fc
    .tuple(fc.array(split, { maxLength: 3 }), fc.nat(5))
    .map(([splits, byteLevel]) => splits.map((rest, i) => ({ ...rest, standIns: i >= byteLevel })));
}

/** Text in which those regexes often match. It is short, since RegExp may take exponential time. */
export const splitText: fc.Arbitrary<string> = fc.string({
  unit: fc.constantFrom(..."aaabbA11  \n!éÉ中²😀"),
  maxLength: 10,
  size: "max",
});
