// Which pairs may merge, and how ties are ordered. A rule sees a token as a string with one
// character for each byte.
import type { PieceSettings } from "../sentencepiece/options.ts";
import { pieceRules } from "../sentencepiece/rules.ts";

/** The settings that make rules. Plain JSON, so that any thread can make the same ones. */
export interface RuleSettings {
  maxTokenBytes: number | null;
  wholeCharacters: boolean | null;
  maxTokenChars?: number | null;
  /** Set for superwords, and then for all their rules. */
  maxTokenWords?: number | null;
  sentencepiece?: PieceSettings;
}

export interface MergeRules {
  /**
   * Whether no merge may make this token. It must then be true of every token that contains this
   * one, since such a pair is not tracked, and passes cut words there.
   */
  forbids?(token: string): boolean;
  /** Whether to pass over a pair, although a longer token may later span the same place. */
  passesOver?(left: string, right: string): boolean;
  /**
   * Orders the tokens of two pairs with equal counts: negative if `a` is merged first. Batches and
   * passes need every token to come before those that contain it. By default, and at 0, the
   * smaller left id comes first, and then the smaller right id.
   */
  compareTies?(a: string, b: string): number;
}

export function mergeRules(settings: RuleSettings): MergeRules {
  const { maxTokenBytes, wholeCharacters, maxTokenChars, maxTokenWords, sentencepiece } = settings;
  const rules: MergeRules = sentencepiece
    ? pieceRules(sentencepiece, maxTokenChars ?? Infinity)
    : {};
  if (maxTokenWords) rules.forbids = (token) => !isSuperword(token, maxTokenWords);
  const { forbids } = rules;
  if (maxTokenBytes !== null) {
    rules.forbids = (token) => token.length > maxTokenBytes || (forbids?.(token) ?? false);
  }
  if (wholeCharacters) rules.passesOver = (left, right) => !keepsCharactersWhole(left, right);
  return rules;
}

/** A prompt often ends in a colon or a line feed, and should then end where a token does. */
const SPANS_PROMPT_END = /: |\n[^\n\r]/;

function isSuperword(token: string, maxWords: number): boolean {
  return !SPANS_PROMPT_END.test(token) && (token.match(/[^ ]+/g)?.length ?? 0) <= maxWords;
}

const WHOLE_CHARACTERS =
  /^(?:[^\x80-\xff]|[\xc2-\xdf][\x80-\xbf]|[\xe0-\xef][\x80-\xbf]{2}|[\xf0-\xf4][\x80-\xbf]{3})+$/;
const UNFINISHED_CHARACTER =
  /^(?:[\xc2-\xdf]|[\xe0-\xef][\x80-\xbf]?|[\xf0-\xf4][\x80-\xbf]{0,2})$/;
const CONTINUATION_BYTE = /^[\x80-\xbf]$/;

/** Both sides are whole characters, or the right is the next byte of an unfinished one. */
function keepsCharactersWhole(left: string, right: string): boolean {
  if (UNFINISHED_CHARACTER.test(left)) return CONTINUATION_BYTE.test(right);
  return WHOLE_CHARACTERS.test(left) && WHOLE_CHARACTERS.test(right);
}
