import { createHash } from "node:crypto";
import { type EncodeOptions, PairmillError, type Tokenizer } from "@pairmill/core";
import { encodeUtf8, modelOf } from "@pairmill/core/internal";
import { encodeCorpus, sizeOf } from "../encode/encode-corpus.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import { type Dtype, ID_ARRAYS } from "../encode/id-writer.ts";
import { type Corpus, openCorpus } from "../encode/open-corpus.ts";
import { isPipe } from "../plan/plan.ts";
import type { ReadOptions } from "../read/options.ts";
import type { RunSummary } from "../run/events.ts";
import type { LocalRunOptions } from "../run/options.ts";
import { Run } from "../run/run.ts";
import type { ChooseOptions } from "../steps/options.ts";
import { checkWritable } from "../storage/check-writable.ts";
import { nameOf, showLocation } from "../storage/location.ts";
import { putTogether } from "../storage/put-together.ts";
import { npyHeader } from "./npy.ts";
import { OFFSET_BYTES, OffsetsSpool } from "./offsets-spool.ts";
import { dtypeFor, type TokenFiles, type TokensDescription, tokenFiles } from "./token-files.ts";

/** What a token file holds. */
export interface TokenizeOptions extends EncodeOptions {
  /** Puts the end-of-sequence id after each document. Default: false. */
  appendEos?: boolean;
  /** The token that `appendEos` appends. Default: the tokenizer's own. */
  eosToken?: string;
  /** The width of an id. Default: the narrowest that holds the vocabulary. */
  dtype?: Dtype;
}

/** The options of {@link tokenizeCorpus}. */
export interface TokenizeCorpusOptions
  extends TokenizeOptions,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {}

/** What {@link tokenizeCorpus} wrote. */
export interface TokenizeSummary
  extends Pick<TokensDescription, "tokens" | "dtype" | "eosId">,
    Pick<
      RunSummary,
      "documents" | "bytes" | `${"skipped" | "filtered" | "mended"}Documents` | "seconds"
    > {
  files: TokenFiles;
  peakMemoryBytes: number;
}

/**
 * Encodes a corpus on all threads, in input order and bounded memory, into `NAME.bin` (raw
 * little-endian ids) or `NAME.npy`. Document offsets and a JSON description are written beside it.
 *
 * @example
 * ```ts
 * await tokenizeCorpus(await loadTokenizer("out"), ["corpus"], "train.npy", { appendEos: true });
 * ```
 */
export async function tokenizeCorpus(
  tokenizer: Tokenizer,
  inputs: readonly string[],
  output: string,
  options: TokenizeCorpusOptions = {},
): Promise<TokenizeSummary> {
  const files = tokenFiles(output);
  const outputs = [files.ids, files.offsets, files.description];
  const encoding: Encoding = {
    model: modelOf(tokenizer),
    allowSpecial: options.allowSpecial ?? false,
    dtype: dtypeFor(tokenizer, options.dtype),
    eosId: eosIdFor(tokenizer, options),
    keepsText: false,
  };
  return Run.with(
    { ...options, exclude: [...(options.exclude ?? []), ...outputs] },
    async (run) => {
      const corpus = await openCorpus(inputs, options, run);
      const clash = corpus.plan.files.find(({ location }) => outputs.includes(location));
      if (clash) {
        const message = `${showLocation(clash.location)} is both an input and an output`;
        throw new PairmillError("INVALID_OPTION", message, { hint: "give -o another name" });
      }
      for (const file of outputs) await checkWritable(file, "file");
      const finish = run.begin("encode");
      const tokens = await writeTokens(tokenizer, corpus, encoding, files, run);
      finish();
      const { words, cutWords, bytesReused, distinctWords, merges, mergesReused, phases, ...rest } =
        run.summary();
      return { ...rest, tokens, dtype: encoding.dtype, eosId: encoding.eosId, files };
    },
  );
}

function eosIdFor(tokenizer: Tokenizer, { appendEos, eosToken }: TokenizeOptions): number | null {
  const refuse = (problem: string, hint: string): PairmillError =>
    new PairmillError("INVALID_OPTION", problem, { hint });
  if (!appendEos) {
    if (eosToken === undefined) return null;
    throw refuse("--eos-token is for --append-eos", "add --append-eos, or leave it out");
  }
  const token = eosToken ?? tokenizer.roles.eosToken;
  const id = token === undefined ? undefined : tokenizer.tokenToId(token);
  if (id !== undefined) return id;
  const [example] = tokenizer.specials;
  throw refuse(
    token === undefined
      ? "the tokenizer names no end-of-sequence token"
      : `the tokenizer has no token ${JSON.stringify(token)}`,
    example === undefined
      ? "train it with --eos-token, or leave --append-eos out: the offsets mark the documents too"
      : `pass --eos-token with one of its special tokens, such as ${JSON.stringify(example)}`,
  );
}

async function writeTokens(
  tokenizer: Tokenizer,
  corpus: Corpus,
  encoding: Encoding,
  files: TokenFiles,
  run: Run,
): Promise<number> {
  const { dtype, eosId } = encoding;
  const { found } = run;
  const isNpy = /\.npy$/i.test(files.ids);
  const spool = new OffsetsSpool(run);
  const total = corpus.plan.files.some(isPipe) ? null : sizeOf(corpus.plan.files);
  let tokens = 0;
  let tokenizerSha256 = "";
  const header = (): Uint8Array => npyHeader(ID_ARRAYS[dtype].BYTES_PER_ELEMENT, tokens);

  async function* ids(): AsyncGenerator<Uint8Array> {
    if (isNpy) yield header();
    let done = 0;
    for await (const part of encodeCorpus(corpus, encoding, run)) {
      // Now, while the threads are busy.
      tokenizerSha256 ||= createHash("sha256")
        .update(tokenizer.toFiles()["tokenizer.json"])
        .digest("hex");
      await spool.add(tokens, part.ends);
      yield new Uint8Array(part.ids.buffer, 0, part.ids.byteLength);
      tokens += part.idCount;
      done += part.storedBytes;
      run.addTotals(part.totals);
      run.progress("encode", done, total);
    }
    if (found.bytes > 0) return;
    throw new PairmillError("EMPTY_INPUT", "the inputs gave no text", {
      hint: "check the input, and the flags that say how to read it and what to keep",
    });
  }
  async function* offsets(): AsyncGenerator<Uint8Array> {
    if (isNpy) yield npyHeader(OFFSET_BYTES, found.documents + 1);
    yield* spool.read();
  }
  function* description(): Generator<Uint8Array> {
    const content: TokensDescription = {
      format: "pairmill-tokens",
      version: 1,
      files: { ids: nameOf(files.ids), offsets: nameOf(files.offsets) },
      dtype,
      tokens,
      documents: found.documents,
      bytes: found.bytes,
      eosId,
      vocabSize: tokenizer.vocabSize,
      tokenizerSha256,
    };
    yield encodeUtf8(`${JSON.stringify(content, null, 2)}\n`);
  }

  await putTogether([
    { location: files.ids, content: ids(), finalStart: isNpy ? header : undefined },
    { location: files.offsets, content: offsets() },
    { location: files.description, content: description() },
  ]);
  return tokens;
}
