import type { Component, Decoder } from "../pipeline/component.ts";
import { DECODERS } from "../pipeline/components.ts";
import { build, componentsOf } from "../pipeline/sequence.ts";
import { pieceDecoder } from "../sentencepiece/decoder.ts";
import { encodeKeepingBytes } from "../unicode/kept-bytes.ts";
import { decodeUtf8 } from "../unicode/utf8.ts";
import { isBasic } from "./basic.ts";
import { matchedSpelling } from "./chunker.ts";
import { type Model, specialIds } from "./model.ts";
import { TokenBytes, unknownId } from "./token-bytes.ts";

/** Decodes ids as they arrive. */
export interface Stream<Output> {
  push(ids: ArrayLike<number>): Output;
  flush(): Output;
}

/** Turns ids into text, with or without the special tokens. */
export interface Decoding {
  text(ids: ArrayLike<number>, skipSpecial: boolean): string;
  bytes(ids: ArrayLike<number>, skipSpecial: boolean): Uint8Array;
  textStream(skipSpecial: boolean): Stream<string>;
  byteStream(): Stream<Uint8Array>;
}

const ENDS_IN_KEPT_BYTE = /\p{Surrogate}$/u;

export function decodingOf(model: Model): Decoding {
  return isBasic(model) ? decodingByBytes(model) : decodingByComponents(model);
}

function decodingByBytes(model: Model): Decoding {
  const tokens = new TokenBytes(model);
  const specials = specialIds(model);
  const bytes: Decoding["bytes"] = (ids, skip) => tokens.join(ids, skip ? specials : undefined);
  return {
    bytes,
    text: (ids, skip) => decodeUtf8(bytes(ids, skip)),
    textStream(skip) {
      const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
      return {
        push: (ids) => utf8.decode(bytes(ids, skip), { stream: true }),
        flush: () => utf8.decode(),
      };
    },
    byteStream: () => ({ push: (ids) => bytes(ids, false), flush: () => new Uint8Array() }),
  };
}

function decodingByComponents(model: Model): Decoding {
  const { decoder } = model.pipeline;
  const pieces = model.decodesAsPieces && model.sentencepiece;
  const components: Decoder[] = decoder
    ? build(decoder, DECODERS)
    : [(tokens) => [tokens.join(" ")]];
  const decoders = pieces ? [pieceDecoder(pieces)] : components;
  // `tokenizers` decodes an added token as it was matched, and tells special ones by that spelling.
  const spellings = model.tokens.slice();
  const spell = matchedSpelling(model);
  for (const token of model.added) spellings[token.id] = spell(token);
  const specials = new Set(
    model.added
      .filter(({ id, special }) => special && !(pieces && id === model.unkId))
      .map(({ content }) => content),
  );

  const tokensOf = (ids: ArrayLike<number>, skip: boolean): string[] => {
    const tokens: string[] = [];
    for (let i = 0; i < ids.length; i++) {
      const token = Number.isInteger(ids[i]) ? spellings[ids[i]] : undefined;
      if (token === undefined) throw unknownId(ids[i], i, spellings.length);
      if (!skip || !specials.has(token)) tokens.push(token);
    }
    return tokens;
  };
  const decode = (tokens: string[], keepsBytes: boolean): string =>
    decoders.reduce((pieces, step) => step(pieces, keepsBytes), tokens).join("");
  return {
    text: (ids, skip) => decode(tokensOf(ids, skip), false),
    bytes: (ids, skip) => encodeKeepingBytes(decode(tokensOf(ids, skip), true)),
    textStream(skip) {
      const stream = new DecodeWindow((tokens) => decode(tokens, false));
      return { push: (ids) => stream.push(tokensOf(ids, skip)), flush: () => stream.flush() };
    },
    byteStream() {
      const stream = new DecodeWindow((tokens) => decode(tokens, true));
      const take = editsWholeText(decoder) ? "hold" : "push";
      return {
        push: (ids) => encodeKeepingBytes(stream[take](tokensOf(ids, false))),
        flush: () => encodeKeepingBytes(stream.flush()),
      };
    },
  };
}

/** A step that comes after the tokens are joined sees all the text, and cannot be run on parts. */
function editsWholeText(decoder: Component | null): boolean {
  const steps = componentsOf(decoder, DECODERS);
  const joinedAt = steps.findIndex(({ type }) => type === "ByteLevel" || type === "Fuse");
  const stripsOneAtMost = ({ type, start, stop }: Component): boolean =>
    type === "Fuse" || (type === "Strip" && Number(start) <= 1 && stop === 0);
  return joinedAt >= 0 && !steps.slice(joinedAt + 1).every(stripsOneAtMost);
}

/**
 * A token's text may depend on its neighbours. So, like the `DecodeStream` of `tokenizers`, this
 * decodes the new tokens after those that gave the last text, and gives what they add to it.
 */
class DecodeWindow {
  readonly #decode: (tokens: string[]) => string;
  #given: string[] = [];
  #givenText = "";
  #held: string[] = [];

  constructor(decode: (tokens: string[]) => string) {
    this.#decode = decode;
  }

  /** Keeps tokens for `flush`. */
  hold(tokens: string[]): string {
    for (const token of tokens) this.#held.push(token);
    return "";
  }

  push(tokens: string[]): string {
    this.hold(tokens);
    const whole = this.#decode(this.#given.concat(this.#held));
    const text = whole.length > this.#givenText.length ? this.#heldText(whole) : "";
    if (text === "" || text.endsWith("\ufffd") || ENDS_IN_KEPT_BYTE.test(text.slice(-2))) return "";
    this.#given = this.#held.splice(0);
    this.#givenText = this.#decode(this.#given);
    return text;
  }

  flush(): string {
    const text = this.#heldText(this.#decode(this.#given.concat(this.#held)));
    [this.#given, this.#givenText, this.#held] = [[], "", []];
    return text;
  }

  #heldText(text: string): string {
    if (text.startsWith(this.#givenText)) return text.slice(this.#givenText.length);
    // An invalid byte has spoiled the run of byte tokens before it, whose text is given already.
    return this.#decode(this.#held);
  }
}
