import { PairmillError } from "../error.ts";
import { companionsOf } from "../formats/companions.ts";
import { readRoles } from "../formats/config.ts";
import { readGpt2, writeGpt2 } from "../formats/gpt2.ts";
import { readHuggingFace, tokenizerText, writeHuggingFace } from "../formats/hugging-face.ts";
import { readTiktoken, type TiktokenOptions, writeTiktoken } from "../formats/tiktoken.ts";
import { invalidOption, oneOf } from "../option.ts";
import {
  filledLength,
  fillTemplate,
  type PostProcessing,
  postProcessingOf,
} from "../pipeline/post-process.ts";
import type { Batch } from "../words/batch.ts";
import type { Roles } from "../words/settings.ts";
import { isBasic } from "./basic.ts";
import { type Decoding, decodingOf, type Stream } from "./decoding.ts";
import { Encoder } from "./encoder.ts";
import { borrowedBatchOf } from "./input.ts";
import type { EncodedBatch } from "./kernel.ts";
import { idsByToken, type Model } from "./model.ts";
import { type EncodingWithOffsets, encodeWithOffsets, toStringIndexes } from "./offsets.ts";
import { truncate } from "./truncate.ts";

/** How text is encoded. */
export interface EncodeOptions {
  /** Encode special tokens in the text as their ids. By default they are ordinary text. */
  allowSpecial?: boolean;
  /**
   * Run the post-processor, which may add tokens such as `<s>` and trim offsets. The result is that
   * of `add_special_tokens=True` in `tokenizers`. Default: false.
   */
  postProcess?: boolean;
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
  options?: Pick<EncodeOptions, "allowSpecial">,
) => EncodedBatch;
/** A byte or character that encoding has left out so far for lack of an id, by name. */
export let droppedBy: (tokenizer: Tokenizer) => string | undefined;
/** Like `createDecoder`, with the exact bytes. */
export let createByteDecoder: (tokenizer: Tokenizer) => Stream<Uint8Array>;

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
  #builtDecoding: Decoding | undefined;
  #builtPostProcessing: PostProcessing | undefined;
  #ids: Map<string, number> | undefined;

  static {
    tokenizerOf = (model) => new Tokenizer(model);
    modelOf = (tokenizer, subject = "the tokenizer") => {
      if (#model in Object(tokenizer)) return tokenizer.#model;
      throw notOurs(tokenizer, subject);
    };
    encodeBatch = (tokenizer, batch, { allowSpecial = false } = {}) =>
      tokenizer.#encoder.encode(batch, allowSpecial);
    droppedBy = (tokenizer) => tokenizer.#builtEncoder?.dropped;
    createByteDecoder = (tokenizer) => tokenizer.#decoding.byteStream();
  }

  private constructor(model: Model) {
    this.#model = model;
  }

  /**
   * Loads `tokenizer.json`, and `tokenizer_config.json` if there is one, each as text or parsed.
   * The parts that Pairmill cannot run exactly are refused, all by name in one error.
   */
  static fromJSON(json: string | object, config?: string | object): Tokenizer {
    return new Tokenizer(readHuggingFace(json, companionsOf(config)));
  }

  /** Loads GPT-2's `vocab.json` and `merges.txt`, and `tokenizer_config.json` if there is one. */
  static fromGpt2(vocab: string | object, merges: string, config?: string | object): Tokenizer {
    return new Tokenizer(readGpt2(vocab, merges, companionsOf(config)));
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
    const { ids } = encodeBatch(this, borrowedBatchOf(text), options);
    return options?.postProcess ? fillTemplate(this.#postProcessing, ids, (id) => id) : ids;
  }

  /** How many ids `encode` would give, without keeping them. */
  count(text: string | Uint8Array, options: EncodeOptions = {}): number {
    const count = this.#encoder.count(borrowedBatchOf(text), options.allowSpecial ?? false);
    return options.postProcess ? filledLength(this.#postProcessing, count) : count;
  }

  /**
   * The ids of a text, and the part of it that each stands for: indexes if it is a string, and
   * byte offsets if it is bytes. In a string, tokens that share a character each span all of it.
   * The tokens that the post-processor adds have no width, and are at 0.
   */
  encodeWithOffsets(text: string | Uint8Array, options: EncodeOptions = {}): EncodingWithOffsets {
    const { bytes } = borrowedBatchOf(text);
    const processing = options.postProcess ? this.#postProcessing : undefined;
    const encoding = encodeWithOffsets(this.#model, this.#encoder, bytes, {
      allowSpecial: options.allowSpecial ?? false,
      style: !processing && isBasic(this.#model) ? "covering" : "exact",
      trims: processing?.trims ?? [],
    });
    if (typeof text === "string") toStringIndexes(encoding, bytes);
    if (!processing) return encoding;
    return {
      ids: fillTemplate(processing, encoding.ids, (id) => id),
      starts: fillTemplate(processing, encoding.starts, () => 0),
      ends: fillTemplate(processing, encoding.ends, () => 0),
    };
  }

  /** The text of some ids. Bytes that make no whole character become U+FFFD. */
  decode(ids: ArrayLike<number>, options?: DecodeOptions): string {
    return this.#decoding.text(ids, options?.skipSpecial ?? false);
  }

  /** The exact bytes of some ids. */
  decodeBytes(ids: ArrayLike<number>, options: DecodeOptions = {}): Uint8Array {
    return this.#decoding.bytes(ids, options.skipSpecial ?? false);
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
    const stream = this.#decoding.textStream(options.skipSpecial ?? false);
    return { ...stream, push: (ids) => stream.push(typeof ids === "number" ? [ids] : ids) };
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

  get #decoding(): Decoding {
    this.#builtDecoding ??= decodingOf(this.#model);
    return this.#builtDecoding;
  }

  get #postProcessing(): PostProcessing {
    this.#builtPostProcessing ??= postProcessingOf(this.#model.pipeline);
    return this.#builtPostProcessing;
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
