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
  /** The bytes of each token. */
  readonly lengths: number[];
  readonly #spellings: string[];
  readonly #known: Set<string>;

  constructor({ tokens }: Start) {
    this.lengths = tokens.map((token) => token.length);
    this.#spellings = tokens.map(toStandIns);
    this.#known = new Set(this.#spellings);
  }

  get size(): number {
    return this.lengths.length;
  }

  /** Adds a pair's token, unless one (a special, say) is spelled like it. Returns whether it did. */
  add(left: number, right: number): boolean {
    const spelling = this.#spellings[left] + this.#spellings[right];
    if (this.#known.size === this.#known.add(spelling).size) return false;
    this.#spellings.push(spelling);
    this.lengths.push(spelling.length);
    this.merges.push(left, right);
    return true;
  }
}
