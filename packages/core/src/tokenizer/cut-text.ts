// Cuts text to a number of tokens. A piece encoded alone may take other tokens than it did within the
// text, so offsets only suggest where to cut, and each piece is then counted by itself.
import { invalidOption, wholeNumber } from "../option.ts";
import { type EncodeOptions, modelOf, type Tokenizer } from "./tokenizer.ts";

/** The options of {@link chunkText}. */
export interface ChunkOptions extends EncodeOptions {
  /** How many tokens from the end of each chunk begin the next. Default: 0. */
  overlap?: number;
}

/** One chunk of a text. */
export interface TextChunk {
  /** The same as `slice(start, end)` of the whole text. */
  text: string;
  /** Its first index in the whole text. */
  start: number;
  /** The index after its last. */
  end: number;
}

/** The first guess at how much text a token covers. A window that is too short doubles. */
const CHARS_PER_TOKEN = 4;
/** A window's last word may be cut short, so no cut is taken from this near its end. */
const MARGIN_CHARS = 256;

/**
 * The start of a text that takes at most `maxTokens` tokens when it is encoded with the same options.
 * It never ends inside a character, and the work follows `maxTokens`, not the length of the text.
 *
 * @example
 * ```ts
 * const prompt = truncateText(tokenizer, page, 4096, { postProcess: true }); // BOS counts too
 * ```
 */
export function truncateText(
  tokenizer: Tokenizer,
  text: string,
  maxTokens: number,
  options: EncodeOptions = {},
): string {
  const budget = budgetOf(tokenizer, text, maxTokens, options);
  return fittingStart(tokenizer, text, budget, options);
}

/**
 * Splits a text into chunks that cover it, each of at most `maxTokens` tokens when it is encoded alone
 * with the same options. No chunk begins or ends inside a character.
 *
 * @example
 * ```ts
 * for (const { text, start } of chunkText(tokenizer, manual, 512, { overlap: 64 })) embed(text, start);
 * ```
 */
export function chunkText(
  tokenizer: Tokenizer,
  text: string,
  maxTokens: number,
  options: ChunkOptions = {},
): TextChunk[] {
  const budget = budgetOf(tokenizer, text, maxTokens, options);
  const overlap = wholeNumber("overlap", options.overlap ?? 0, 0, Math.max(budget - 1, 0));
  const chunks: TextChunk[] = [];
  for (let start = 0, covered = 0; covered < text.length; ) {
    const piece = fittingStart(tokenizer, text.slice(start), budget, options);
    const end = start + piece.length;
    if (end > covered) {
      chunks.push({ text: piece, start, end });
      covered = end;
      start += overlap > 0 ? overlapStart(tokenizer, piece, overlap, options) : piece.length;
    } else if (start < covered) {
      // The overlap left no room for the next character, so this chunk goes without one.
      start = covered;
    } else {
      throw invalidOption(
        `the character at index ${start} takes more tokens than a chunk may have`,
        "allow more tokens",
      );
    }
  }
  return chunks;
}

/** The tokens that are left for the text, once the post-processor has added its own. */
function budgetOf(
  tokenizer: Tokenizer,
  text: string,
  maxTokens: number,
  options: EncodeOptions,
): number {
  modelOf(tokenizer);
  if (typeof text !== "string") {
    throw invalidOption("the text must be a string", "decode bytes with TextDecoder");
  }
  const added = tokenizer.count("", options);
  return wholeNumber("maxTokens", maxTokens, added) - added;
}

function fittingStart(
  tokenizer: Tokenizer,
  text: string,
  budget: number,
  { allowSpecial }: EncodeOptions,
): string {
  const fits = (piece: string): boolean => tokenizer.count(piece, { allowSpecial }) <= budget;
  for (let length = CHARS_PER_TOKEN * budget + 2 * MARGIN_CHARS; ; length *= 2) {
    const isWhole = length >= text.length;
    const { starts } = tokenizer.encodeWithOffsets(text.slice(0, length), { allowSpecial });
    if (isWhole && starts.length <= budget) return text;
    if (!isWhole && (starts[budget] ?? length) > length - MARGIN_CHARS) continue;
    // Tokens that share a character all start where it does, so none of these cuts is inside one.
    for (let token = budget; starts[token] > 0; token--) {
      const piece = text.slice(0, starts[token]);
      if (fits(piece)) return piece;
    }
    const [first] = text;
    return fits(first) ? first : "";
  }
}

function overlapStart(
  tokenizer: Tokenizer,
  piece: string,
  overlap: number,
  { allowSpecial }: EncodeOptions,
): number {
  const { starts } = tokenizer.encodeWithOffsets(piece, { allowSpecial });
  return starts.subarray(-overlap).find((start) => start > 0) ?? piece.length;
}
