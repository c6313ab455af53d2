// The characters that learning starts from, and the tokens before the first merge.
import { BOUNDARY, META_SPACE_CODE, SPACE, UNKNOWN_MARK } from "../sentencepiece/characters.ts";
import { metaPieces } from "../sentencepiece/pieces.ts";
import { encodeUtf8 } from "../unicode/utf8.ts";
import type { CharCounts } from "./histogram.ts";
import { checkVocabSize, type TrainSettings } from "./settings.ts";
import { freshStart, type Start } from "./vocabulary.ts";

/** A new `chars` alphabet, or the characters that a base lacks and has room for. In id order. */
export function chooseChars(
  counted: CharCounts,
  settings: TrainSettings,
  base: Start | undefined,
): number[] {
  const { words, learning } = settings;
  const { characterCoverage, minCharCount, sentencepiece } = learning;
  const counts = counted.toMap();
  if (words.sentencepiece && counts.has(SPACE)) {
    const spaces = (counts.get(SPACE) as number) + (counts.get(META_SPACE_CODE) ?? 0);
    counts.set(META_SPACE_CODE, spaces).delete(SPACE);
  }
  for (const char of sentencepiece ? [0, UNKNOWN_MARK] : []) counts.delete(char);
  const isWanted = (char: number): boolean =>
    (counts.get(char) as number) >= minCharCount &&
    !(sentencepiece && char === BOUNDARY) &&
    !base?.symbols.has(char) &&
    !(characterCoverage && words.specials.includes(String.fromCodePoint(char)));
  const chars = (
    characterCoverage ? coveringChars(counts, characterCoverage) : [...counts.keys()]
  ).filter(isWanted);
  if (base) return chars.slice(0, learning.vocabSize - base.tokens.length);
  checkVocabSize(settings, chars.length);
  return chars;
}

/**
 * The commonest characters that make up a share of the text, by falling count and then by rising
 * code point. The share is compared in single precision, as SentencePiece does it.
 */
function coveringChars(counts: ReadonlyMap<number, number>, coverage: number): number[] {
  const counted = [...counts].sort(([a, aCount], [b, bCount]) => bCount - aCount || a - b);
  const total = counted.reduce((sum, [, count]) => sum + count, 0);
  const chars: number[] = [];
  let covered = 0;
  for (const [char, count] of counted) {
    if (Math.fround(covered / total) >= Math.fround(coverage)) break;
    covered += count;
    chars.push(char);
  }
  return chars;
}

export function startOf(
  { words, learning }: TrainSettings,
  base: Start | undefined,
  chars: readonly number[] | null,
): Start {
  const start = base
    ? withChars(base, chars ?? [])
    : freshStart(metaPieces(words.specials, learning.sentencepiece), chars);
  const spaceId = words.sentencepiece && start.symbols.get(META_SPACE_CODE);
  if (spaceId === undefined) return start;
  // Such words keep their spaces, and the rules see each as the piece that it becomes.
  return { ...start, symbols: new Map(start.symbols).set(SPACE, spaceId) };
}

function withChars(base: Start, chars: readonly number[]): Start {
  return {
    ...base,
    tokens: [...base.tokens, ...chars.map((char) => encodeUtf8(String.fromCodePoint(char)))],
    symbols: new Map([
      ...base.symbols,
      ...chars.map((char, i) => [char, base.tokens.length + i] as const),
    ]),
  };
}
