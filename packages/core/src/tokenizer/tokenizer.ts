import { PairmillError } from "../error.ts";
import { readRoles } from "../formats/config.ts";
import { readGpt2, writeGpt2 } from "../formats/gpt2.ts";
import { readHuggingFace, tokenizerText, writeHuggingFace } from "../formats/hugging-face.ts";
import { readTiktoken, type TiktokenOptions, writeTiktoken } from "../formats/tiktoken.ts";
import { invalidOption, oneOf } from "../option.ts";
import { decodeUtf8 } from "../unicode/utf8.ts";
import type { Batch } from "../words/batch.ts";
import type { Roles } from "../words/settings.ts";
import { Encoder } from "./encoder.ts";
import { batchOf } from "./input.ts";
import type { EncodedBatch } from "./kernel.ts";
import { idsByToken, type Model } from "./model.ts";
import { type EncodingWithOffsets, encodeWithOffsets, toStringIndexes } from "./offsets.ts";
import { specialIds, TokenBytes } from "./token-bytes.ts";
import { truncate } from "./truncate.ts";

/** How text is encoded. */
export interface EncodeOptions {
  /** Encode special tokens in the text as their ids. By default they are ordinary text. */
  allowSpecial?: boolean;
}

/** How ids are decoded. */
export interface DecodeOptions {
  /** Leave special tokens out. Default: false. */
  skipSpecial?: boolean;
}

/** Decodes ids as they arrive. */
export interface StreamDecoder {
  /** The text that these ids complete. The bytes of an unfinished character are held back. */
  push(ids: number | ArrayLike<number>): string;
  /** Ends the stream: U+FFFD for an unfinished character, or nothing. The decoder starts afresh. */
  flush(): string;
}

/** The files that a tokenizer can be written as. */
export type TokenizerFormat = "hf" | "tiktoken" | "gpt2";

const WRITERS: Record<TokenizerFormat, (model: Model) => Record<string, string>> = {
  hf: writeHuggingFace,
  tiktoken: writeTiktoken,
  gpt2: writeGpt2,
};

// The rest of the package reaches the private parts through these, which the class fills in.
export let tokenizerOf: (model: Model) => Tokenizer;
export let modelOf: (tokenizer: Tokenizer, subject?: string) => Model;
/** Encodes many documents at once. The batch is trusted to be valid UTF-8. */
export let encodeBatch: (
  tokenizer: Tokenizer,
  batch: Batch,
  options?: EncodeOptions,
) => EncodedBatch;

/**
 * A BPE tokenizer. Its ids are those of Hugging Face's `tokenizers` with `add_special_tokens=False`.
 *
 * @example
 * ```ts
 * const tokenizer = Tokenizer.fromJSON(await readFile("tokenizer.json", "utf8"));
 * const ids = tokenizer.encode("héllo");
 * tokenizer.decode(ids); // "héllo"
 * ```
 */
export class Tokenizer {
  readonly #model: Model;
  #builtEncoder: Encoder | undefined;
  #builtBytes: TokenBytes | undefined;
  #ids: Map<string, number> | undefined;

  static {
    tokenizerOf = (model) => new Tokenizer(model);
    modelOf = (tokenizer, subject = "the tokenizer") => {
      if (#model in Object(tokenizer)) return tokenizer.#model;
      throw notOurs(tokenizer, subject);
    };
    encodeBatch = (tokenizer, batch, { allowSpecial = false } = {}) =>
      tokenizer.#encoder.encode(batch, allowSpecial);
  }

  private constructor(model: Model) {
    this.#model = model;
  }

  /**
   * Loads `tokenizer.json`, and `tokenizer_config.json` if there is one, each as text or parsed.
   * A component that Pairmill cannot run exactly is refused by name.
   */
  static fromJSON(json: string | object, config?: string | object): Tokenizer {
    return new Tokenizer(readHuggingFace(json, config));
  }

  /** Loads GPT-2's `vocab.json` and `merges.txt`, and `tokenizer_config.json` if there is one. */
  static fromGpt2(vocab: string | object, merges: string, config?: string | object): Tokenizer {
    return new Tokenizer(readGpt2(vocab, merges, config));
  }

  /** Loads the text of a `.tiktoken` file. */
  static fromTiktoken(ranks: string, options: TiktokenOptions): Tokenizer {
    return new Tokenizer(readTiktoken(ranks, options ?? {}));
  }

  /** One more than the highest id. Special tokens are included. */
  get vocabSize(): number {
    return this.#model.tokens.length;
  }

  /** The special tokens, in id order. */
  get specials(): string[] {
    return this.#model.added.filter(({ special }) => special).map(({ content }) => content);
  }

  /** The tokens that begin, end and pad a sequence, and the unknown token, where there are any. */
  get roles(): Roles {
    return readRoles(this.#model);
  }

  /** The ids of a text. Bytes must be UTF-8; half a surrogate pair in a string is U+FFFD. */
  encode(text: string | Uint8Array, options?: EncodeOptions): Uint32Array {
    return encodeBatch(this, batchOf(text), options).ids;
  }

  /** How many ids `encode` would give, without keeping them. */
  count(text: string | Uint8Array, options: EncodeOptions = {}): number {
    return this.#encoder.count(batchOf(text), options.allowSpecial ?? false);
  }

  /**
   * The ids of a text, and the part of it that each stands for: indexes if it is a string, and
   * byte offsets if it is bytes. In a string, tokens that share a character each span all of it.
   * So do tokens that share characters which normalization changed.
   */
  encodeWithOffsets(text: string | Uint8Array, options: EncodeOptions = {}): EncodingWithOffsets {
    const { bytes } = batchOf(text);
    const parts = { model: this.#model, encoder: this.#encoder, tokens: this.#bytes };
    const encoding = encodeWithOffsets(parts, bytes, options.allowSpecial ?? false);
    if (typeof text === "string") toStringIndexes(encoding, bytes);
    return encoding;
  }

  /** The text of some ids. Bytes that make no whole character become U+FFFD. */
  decode(ids: ArrayLike<number>, options?: DecodeOptions): string {
    return decodeUtf8(this.decodeBytes(ids, options));
  }

  /** The exact bytes of some ids. */
  decodeBytes(ids: ArrayLike<number>, options: DecodeOptions = {}): Uint8Array {
    return this.#bytes.join(ids, options.skipSpecial ? specialIds(this.#model) : undefined);
  }

  /**
   * Decodes ids as a model generates them, never giving out part of a character.
   *
   * @example
   * ```ts
   * const decoder = tokenizer.createDecoder();
   * for await (const id of generated) show(decoder.push(id));
   * show(decoder.flush());
   * ```
   */
  createDecoder(options: DecodeOptions = {}): StreamDecoder {
    const utf8 = new TextDecoder("utf-8", { ignoreBOM: true });
    const skipped = options.skipSpecial ? specialIds(this.#model) : undefined;
    return {
      push: (ids) =>
        utf8.decode(this.#bytes.join(typeof ids === "number" ? [ids] : ids, skipped), {
          stream: true,
        }),
      flush: () => utf8.decode(),
    };
  }

  /** The id of a token as `tokenizer.json` spells it, such as `Ġthe` or `<|endoftext|>`. */
  tokenToId(token: string): number | undefined {
    this.#ids ??= idsByToken(this.#model.tokens);
    return this.#ids.get(token);
  }

  /** An id's token as `tokenizer.json` spells it. `decode([id])` gives its text. */
  idToToken(id: number): string | undefined {
    return this.#model.tokens[id];
  }

  /**
   * The tokenizer that training would have given, had it stopped at `vocabSize`. Added tokens that
   * come after the merges, as in Llama 3, are kept and move down.
   */
  truncate(vocabSize: number): Tokenizer {
    return new Tokenizer(truncate(this.#model, vocabSize));
  }

  /** The content of `tokenizer.json`. */
  toJSON(): Record<string, unknown> {
    return JSON.parse(tokenizerText(this.#model));
  }

  /**
   * The text of each file of a format, by name. A format that would change some ids is refused.
   *
   * - `hf`: `tokenizer.json` and `tokenizer_config.json`
   * - `tiktoken`: `tokenizer.tiktoken`, and `tiktoken.json` with `pat_str` and `special_tokens`
   * - `gpt2`: `vocab.json`, `merges.txt` and `tokenizer_config.json`
   */
  toFiles(format: TokenizerFormat = "hf"): Record<string, string> {
    return WRITERS[oneOf("format", format, Object.keys(WRITERS) as TokenizerFormat[])](this.#model);
  }

  get #encoder(): Encoder {
    this.#builtEncoder ??= new Encoder(this.#model);
    return this.#builtEncoder;
  }

  get #bytes(): TokenBytes {
    this.#builtBytes ??= new TokenBytes(this.#model);
    return this.#builtBytes;
  }
}

/** Another copy of this package may be another version, whose model this one would misread. */
function notOurs(value: Partial<Tokenizer> | undefined, subject: string): PairmillError {
  if (!value?.toFiles) {
    return invalidOption(
      `${subject} must be a Tokenizer`,
      "load it with Tokenizer.fromJSON or loadTokenizer",
    );
  }
  return new PairmillError("MISMATCH", `${subject} comes from another copy of @pairmill/core`, {
    hint: "install one version of all the @pairmill packages (`npm ls @pairmill/core` lists the copies), or convert it with Tokenizer.fromJSON(tokenizer.toJSON())",
  });
}
