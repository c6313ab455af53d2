import { encodeUtf8 } from "../unicode/utf8.ts";
import { BYTES_IN_ID_ORDER } from "../words/stand-ins.ts";
import type { Encoding } from "./encoding.ts";
import type { MergeRules } from "./rules.ts";

/** Where learning starts: an alphabet and its specials, or a whole tokenizer. */
export interface Start {
  /** The bytes of every id. */
  tokens: readonly Uint8Array[];
  alphabet: "bytes" | "chars";
  /** The id of each byte or code point. */
  symbols: ReadonlyMap<number, number>;
  /** Left, right and resulting id of each merge, in rank order. */
  merges: readonly number[];
  /** The tokens that a word of their spelling becomes, whatever the merges would make of it. */
  wholeWords?: readonly number[];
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

/** A place in the order of merging: a pair and its count. */
export interface Priority {
  count: number;
  left: number;
  right: number;
}

const LAST_ID = 0xffffffff;

/** The place after all pairs of this count. */
export function lastOfCount(count: number): Priority {
  return { count, left: LAST_ID, right: LAST_ID };
}

/** The tokens so far, and the rules for the next. */
export class Vocabulary {
  readonly start: Start;
  readonly rules: MergeRules;
  /** Left and right id of each merge since the start. */
  readonly merges: number[] = [];
  readonly #tokens: string[];
  /** Merges give any text one split, so a new token can be spelled only like one of these. */
  readonly #first: Set<string>;
  /** Their lengths, which spare most new tokens the look-up. */
  readonly #firstLengths: Set<number>;

  constructor(start: Start, rules: MergeRules) {
    this.start = start;
    this.rules = rules;
    this.#tokens = start.tokens.map((bytes) =>
      Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""),
    );
    this.#first = new Set(this.#tokens);
    this.#firstLengths = new Set(start.tokens.map((token) => token.length));
  }

  get size(): number {
    return this.#tokens.length;
  }

  /** Each token, with one character for each byte. */
  get tokens(): readonly string[] {
    return this.#tokens;
  }

  /** Adds a pair's token, and returns its id. */
  add(left: number, right: number): number {
    this.merges.push(left, right);
    return this.#tokens.push(this.#join(left, right)) - 1;
  }

  /** Takes the left and right id of each merge. */
  addAll(merges: readonly number[]): void {
    for (let i = 0; i < merges.length; i += 2) this.add(merges[i], merges[i + 1]);
  }

  /** Whether no token may ever span this pair. */
  forbids(left: number, right: number): boolean {
    return this.rules.forbids?.(this.#join(left, right)) ?? false;
  }

  /** Whether a rule passes the pair over, or a token (a special, say) is already spelled like it. */
  passesOver(left: number, right: number): boolean {
    const token = this.#join(left, right);
    if (this.#firstLengths.has(token.length) && this.#first.has(token)) return true;
    return this.rules.passesOver?.(this.#tokens[left], this.#tokens[right]) ?? false;
  }

  /** Negative if `a` is merged before `b`. */
  compare(a: Priority, b: Priority): number {
    return b.count - a.count || this.compareTie(a.left, a.right, b.left, b.right);
  }

  compareTie(left: number, right: number, otherLeft: number, otherRight: number): number {
    const byIds = left - otherLeft || right - otherRight;
    if (left === LAST_ID || otherLeft === LAST_ID) return byIds;
    return (
      this.rules.compareTies?.(this.#join(left, right), this.#join(otherLeft, otherRight)) || byIds
    );
  }

  /** How text becomes these tokens. */
  encoding(): Encoding {
    const { start } = this;
    const merges = new Float64Array(start.merges.length + 1.5 * this.merges.length);
    merges.set(start.merges);
    for (let i = 0, at = start.merges.length; at < merges.length; i++, at += 3) {
      merges.set([this.merges[2 * i], this.merges[2 * i + 1], start.tokens.length + i], at);
    }
    const symbols = [...start.symbols].flat();
    return {
      tokens: this.size,
      idBytes: 0,
      byCodePoint: start.alphabet === "chars",
      symbols,
      merges,
    };
  }

  #join(left: number, right: number): string {
    return this.#tokens[left] + this.#tokens[right];
  }
}
