// How a kernel turns the words of a block into tokens (see assembly/learn/spelling.ts).

const ID_BASE = 254;

export interface Encoding {
  /** The tokens so far. */
  tokens: number;
  /** The bytes of each id, if a pass has spelled the words in ids. 0 if they are text. */
  idBytes: number;
  byCodePoint: boolean;
  /** Each byte or code point of the alphabet, and its id. */
  symbols: ArrayLike<number>;
  /** Left, right and resulting id of each merge to apply. */
  merges: Float64Array;
}

export interface EncodingExports {
  reserveSymbols(byCodePoint: boolean, idBytes: number): void;
  setSymbol(symbol: number, id: number): void;
  reserveMerges(count: number): void;
  addMerge(left: number, right: number, result: number): void;
}

export function idBytesFor(tokens: number): number {
  return tokens <= ID_BASE ** 2 ? 2 : 3;
}

export function readId(bytes: Uint8Array, start: number, idBytes: number): number {
  const high = bytes[start] * ID_BASE + bytes[start + 1];
  return idBytes === 2 ? high : high * ID_BASE + bytes[start + 2];
}

/**
 * For words that a pass encoded when there were `encodedAt` tokens: they need only the merges
 * since. Null stands for words that are still text.
 */
export function encodingSince(encoding: Encoding, encodedAt: number | null): Encoding {
  if (encodedAt === null) return encoding;
  const { tokens, merges } = encoding;
  const since = merges.slice(merges.length - 3 * (tokens - encodedAt));
  return { tokens, idBytes: idBytesFor(encodedAt), byCodePoint: false, symbols: [], merges: since };
}

export function loadEncoding(kernel: EncodingExports, encoding: Encoding): void {
  const { symbols, merges } = encoding;
  kernel.reserveSymbols(encoding.byCodePoint, encoding.idBytes);
  for (let i = 0; i < symbols.length; i += 2) kernel.setSymbol(symbols[i], symbols[i + 1]);
  kernel.reserveMerges(merges.length / 3);
  for (let i = 0; i < merges.length; i += 3)
    kernel.addMerge(merges[i], merges[i + 1], merges[i + 2]);
}
