import { encodeUtf8 } from "../unicode/utf8.ts";
import { BYTES_IN_ID_ORDER, toStandIns } from "../words/stand-ins.ts";

/** Where learning starts: an alphabet and its specials, or a whole tokenizer. */
export interface Start {
  /** The bytes of every id. */
  tokens: readonly Uint8Array[];
  alphabet: "bytes" | "chars";
  /** The id of each byte or code point. */
  symbols: ReadonlyMap<number, number>;
  /** Left, right and resulting id of each merge, in rank order. */
  merges: readonly number[];
  /** Whether a word that is a token is that token, whatever the merges would make of it. */
  ignoreMerges?: boolean;
}

/** The start of a new tokenizer: `chars` lists its alphabet, or is null for bytes. */
export function freshStart(specials: readonly string[], chars: readonly number[] | null): Start {
  const symbols = chars ?? BYTES_IN_ID_ORDER;
  const spell = (symbol: number): Uint8Array =>
    chars ? encodeUtf8(String.fromCodePoint(symbol)) : Uint8Array.of(symbol);
  return {
    tokens: [...specials.map(encodeUtf8), ...symbols.map(spell)],
    alphabet: chars ? "chars" : "bytes",
    symbols: new Map(symbols.map((symbol, i) => [symbol, specials.length + i])),
    merges: [],
  };
}

/** The tokens so far. */
export class Vocabulary {
  /** Left and right id of each merge since the start. */
  readonly merges: number[] = [];
  readonly #spellings: string[];
  /** Merges give any text one split, so a new token can be spelled only like one of these. */
  readonly #first: Set<string>;
  /** Their lengths, which spare most new tokens the look-up. */
  readonly #firstLengths: Set<number>;

  constructor({ tokens }: Start) {
    this.#spellings = tokens.map(toStandIns);
    this.#first = new Set(this.#spellings);
    this.#firstLengths = new Set(tokens.map((token) => token.length));
  }

  get size(): number {
    return this.#spellings.length;
  }

  /** A token's bytes. */
  lengthOf(id: number): number {
    return this.#spellings[id].length;
  }

  /** Adds a pair's token, unless one (a special, say) is spelled like it. Returns whether it did. */
  add(left: number, right: number): boolean {
    const spelling = this.#spellings[left] + this.#spellings[right];
    if (this.#firstLengths.has(spelling.length) && this.#first.has(spelling)) return false;
    this.#spellings.push(spelling);
    this.merges.push(left, right);
    return true;
  }
}
