/** What a split does with its matches, named as in Hugging Face's `SplitDelimiterBehavior`. */
export type SplitBehavior =
  "Isolated" | "Removed" | "MergedWithPrevious" | "MergedWithNext" | "Contiguous";

/** One step of pre-tokenization. In a sequence, each step splits the words of the one before. */
export interface Split {
  /** In Hugging Face's dialect, which is Oniguruma's. */
  regex: string;
  behavior: SplitBehavior;
  /** Whether the text between matches counts as the matches, and the reverse. */
  invert: boolean;
  /**
   * Whether it comes after ByteLevel. It then sees one stand-in character for each byte, and may
   * split inside a character. Every later split of the sequence must have this set too.
   */
  standIns: boolean;
}

/** The split that makes a word of each match, and of the text between matches. */
export function isolate(regex: string): Split {
  return { regex, behavior: "Isolated", invert: false, standIns: false };
}

/** Whether a word ends between two neighbouring spans, each a match or the text between two. */
export function separates(split: Split, leftMatches: boolean, rightMatches: boolean): boolean {
  const [left, right] = [leftMatches !== split.invert, rightMatches !== split.invert];
  switch (split.behavior) {
    case "MergedWithPrevious":
      return left || !right;
    case "MergedWithNext":
      return right || !left;
    case "Contiguous":
      return left !== right;
    default:
      return true;
  }
}

/** Whether a span is left out of the words. */
export function removes({ behavior, invert }: Split, matches: boolean): boolean {
  return behavior === "Removed" && matches !== invert;
}
