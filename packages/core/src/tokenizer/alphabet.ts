// The tokens that merges start from. A symbol is a byte or a code point, as the alphabet decides.
import { byteToken } from "../pipeline/components/byte-fallback.ts";
import { alphabetOf } from "../pipeline/stages.ts";
import { fromStandIns } from "../words/stand-ins.ts";
import { unspelledIds } from "./basic.ts";
import { hasAffixes, type Model } from "./model.ts";

/** Where a symbol is in its word, as the sum of these. Only a prefix or suffix makes it matter. */
const CONTINUES_WORD = 1;
const ENDS_WORD = 2;

/** The places in a word that have symbols of their own. */
export function placesOf(model: Model): number[] {
  return hasAffixes(model) ? [0, CONTINUES_WORD, ENDS_WORD, CONTINUES_WORD + ENDS_WORD] : [0];
}

/** The id of each symbol that is a token by itself, at one place in a word. */
export function symbolIds(model: Model, place = 0): Map<number, number> {
  const prefix = place & CONTINUES_WORD ? model.subwordPrefix : "";
  const suffix = place & ENDS_WORD ? model.wordSuffix : "";
  const isChars = alphabetOf(model.pipeline) === "chars";
  const unspelled = unspelledIds(model);
  const symbols = new Map<number, number>();
  for (let id = 0; id < model.listedSize; id++) {
    const token = model.tokens[id];
    if (!token || token.length > prefix.length + 2 + suffix.length) continue;
    const codePoint = token.codePointAt(prefix.length) ?? 0;
    const char = String.fromCodePoint(codePoint);
    if (prefix + char + suffix !== token || (isChars && unspelled.has(id))) continue;
    const symbol = isChars ? codePoint : fromStandIns(char)?.[0];
    if (symbol !== undefined) symbols.set(symbol, id);
  }
  return symbols;
}

/** Under byte fallback, the id of each byte that has a token. */
export function fallbackIds({ byteFallback, tokens, listedSize }: Model): Map<number, number> {
  const ids = new Map<number, number>();
  for (let id = 0; byteFallback && id < listedSize; id++) {
    const token = tokens[id];
    if (token?.length !== 6) continue;
    const byte = Number(token.slice(1, 5));
    if (byte >= 0 && byte < 256 && byteToken(byte) === token) ids.set(byte, id);
  }
  return ids;
}

/** Every id that a word can hold before its first merge. */
export function alphabetIds(model: Model): number[] {
  return [
    ...placesOf(model).flatMap((place) => [...symbolIds(model, place).values()]),
    ...fallbackIds(model).values(),
    ...(model.unkId === null ? [] : [model.unkId]),
  ];
}
