import { PairmillError, type Tokenizer } from "@pairmill/core";
import { checkOptions, invalidOption, modelOf } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import { openCorpus } from "../../corpus/open-corpus.ts";
import type { ChooseOptions } from "../../corpus/steps/options.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { showLocation } from "../../storage/location.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import type { RunSummary } from "../run/events.ts";
import { readContextOf } from "../run/run.ts";
import type { LocalRunOptions } from "../run-options.ts";
import { withRun } from "../with-run.ts";
import { TOKENIZE_OPTIONS, type TokenizeOptions } from "./options.ts";
import { dtypeFor, type TokenFiles, type TokensDescription, tokenFiles } from "./token-files.ts";
import { writeTokens } from "./write-tokens.ts";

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
      | "documents"
      | "bytes"
      | `${"skipped" | "filtered" | "mended"}Documents`
      | "warnings"
      | "seconds"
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
  const { allowSpecial, dtype } = checkOptions(TOKENIZE_OPTIONS, options);
  const files = tokenFiles(output);
  const outputs = [files.ids, files.offsets, files.description];
  const encoding: Encoding = {
    model: modelOf(tokenizer),
    allowSpecial: allowSpecial ?? false,
    dtype: dtypeFor(tokenizer, dtype),
    eosId: eosIdFor(tokenizer, options),
    keepsText: false,
  };
  return withRun({ ...options, exclude: [...(options.exclude ?? []), ...outputs] }, async (run) => {
    const corpus = await openCorpus(inputs, options, readContextOf(run));
    const clash = corpus.plan.files.find(({ location }) => outputs.includes(location));
    if (clash) {
      const message = `${showLocation(clash.location)} is both an input and an output`;
      throw new PairmillError("INVALID_OPTION", message, { hint: "give the output another name" });
    }
    for (const file of outputs) await checkWritable(file, "file");
    const finish = run.reporter.begin("encode");
    const tokens = await writeTokens(tokenizer, corpus, encoding, files, run);
    finish();
    const { words, cutWords, bytesReused, distinctWords, merges, mergesReused, phases, ...rest } =
      run.reporter.summary();
    return { ...rest, tokens, dtype: encoding.dtype, eosId: encoding.eosId, files };
  });
}

function eosIdFor(tokenizer: Tokenizer, { appendEos, eosToken }: TokenizeOptions): number | null {
  if (!appendEos) {
    if (eosToken === undefined) return null;
    throw invalidOption("`eosToken` is for `appendEos`", "add `appendEos`, or leave it out");
  }
  const token = eosToken ?? tokenizer.roles.eosToken;
  const id = token === undefined ? undefined : tokenizer.tokenToId(token);
  if (id !== undefined) return id;
  const [example] = tokenizer.specials;
  throw invalidOption(
    token === undefined
      ? "the tokenizer names no end-of-sequence token"
      : `the tokenizer has no token ${JSON.stringify(token)}`,
    example === undefined
      ? "train it with `eosToken`, or leave `appendEos` out: the offsets mark the documents too"
      : `pass \`eosToken\` with one of its special tokens, such as ${JSON.stringify(example)}`,
  );
}
