import type { Tokenizer } from "@pairmill/core";
import { checkOptions, invalidOption, modelOf, wholeNumber } from "@pairmill/core/internal";
import type { ReadOptions } from "../../corpus/documents/options.ts";
import { isPipe } from "../../corpus/files/input-file.ts";
import { type Corpus, openCorpus } from "../../corpus/open-corpus.ts";
import { type ChooseOptions, heldSide } from "../../corpus/steps/options.ts";
import { checkWritable } from "../../storage/check-writable.ts";
import { resolveLocation, showLocation } from "../../storage/location.ts";
import { encodingSummary } from "../encode/usage.ts";
import type { RunSummary } from "../run/events.ts";
import { type LocalRun, readContextOf } from "../run/run.ts";
import type { LocalRunOptions } from "../run-options.ts";
import { withRun } from "../with-run.ts";
import { type IdFormat, idFormat, sumOf, type TokensDescription } from "./description.ts";
import { dtypeFor, markId } from "./id-format.ts";
import { existingFiles } from "./leftovers.ts";
import { TOKENIZE_OPTIONS, type TokenizeOptions } from "./options.ts";
import { TokenFileNames, type TokenFiles } from "./token-files.ts";
import { type TokenJob, writeTokens } from "./token-writer.ts";

/** Ranks are numbered with five digits in the files' names. */
const MAX_WORLD_SIZE = 2 ** 16;

/** The options of {@link tokenizeCorpus}. */
export interface TokenizeCorpusOptions
  extends TokenizeOptions,
    ReadOptions,
    ChooseOptions,
    LocalRunOptions {
  /** With `worldSize`: writes only this rank's part of the corpus, into files of its own. */
  rank?: number;
  /** How many ranks share the corpus. The last of them to finish writes the description. */
  worldSize?: number;
}

/** The token files of some documents. On a rank, they are that rank's. */
export interface TokenSet
  extends Pick<TokensDescription, "tokens" | "documents" | "bytes">,
    Pick<RunSummary, "bytesReused"> {
  files: TokenFiles;
  /** Every file of ids, in order. */
  idFiles: string[];
}

/** What {@link tokenizeCorpus} wrote. */
export interface TokenizeSummary
  extends TokenSet,
    Pick<TokensDescription, "dtype" | "eosId" | "bosId">,
    Pick<RunSummary, `${"skipped" | "filtered" | "mended"}Documents` | "warnings" | "seconds"> {
  /** Under `holdout`: the documents that were set aside, which the other members leave out. */
  holdout?: TokenSet;
  peakMemoryBytes: number;
}

/**
 * Encodes a corpus on all threads, in input order and bounded memory, into `NAME.bin` (raw
 * little-endian ids) or `NAME.npy`, or into the files of another `layout`. An index of the documents
 * and a JSON description are written beside the ids.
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
  const { layout, fileTokens, allowSpecial, ...given } = checkOptions(TOKENIZE_OPTIONS, options);
  const { rank = 0, worldSize } = checkedShare(options);
  const names = new TokenFileNames(resolveLocation(output), layout, fileTokens !== null, worldSize);
  const dtype = dtypeFor(tokenizer, layout, given.dtype);
  const bosId = markId(tokenizer, "bosToken", options);
  const eosId = markId(tokenizer, "eosToken", options);
  const encoding = {
    model: modelOf(tokenizer),
    allowSpecial: allowSpecial ?? false,
    dtype,
    bosId,
    eosId,
  };
  let format: IdFormat | undefined;
  const formatOf = (): IdFormat => (format ??= idFormat(tokenizer, encoding));

  return withRun(options, async (run) => {
    const heldNames = options.holdout ? names.heldOut : undefined;
    const allNames = heldNames ? [names, heldNames] : [names];
    const existing = new Set((await Promise.all(allNames.map(existingFiles))).flat());
    run.exclude.push(...existing);
    const corpus = await openCorpus(inputs, options, readContextOf(run));
    checkInputs(corpus, existing, options);
    for (const each of allNames) {
      for (const file of [...each.withCompanions(each.ids(rank, 0)), each.description])
        await checkWritable(file, "file");
    }

    const job = { corpus, encoding, formatOf, names, fileTokens, rank, existing };
    // The held-out files come first, so that an empty holdout stops the run before its long part.
    const holdout =
      heldNames &&
      (await writeSet(
        { ...job, names: heldNames, corpus: { ...corpus, job: heldSide(corpus.job) } },
        { ...run, reporter: run.reporter.forNode("held-out") },
      ));
    const written = await writeSet(job, run);
    const { phases, ...summary } = encodingSummary(run);
    const ids = { dtype, eosId, ...(bosId !== null && { bosId }) };
    return { ...summary, ...written, ...ids, ...(holdout && { holdout }) };
  });
}

async function writeSet(job: TokenJob, run: LocalRun): Promise<TokenSet> {
  const { names, rank } = job;
  const finish = run.reporter.begin("encode");
  const written = await writeTokens(job, run);
  finish();
  const [ids, offsets = ""] = names.withCompanions(names.ids(rank, 0));
  const { bytes, bytesReused } = run.reporter.stats;
  return {
    tokens: sumOf(written, "tokens"),
    documents: sumOf(written, "documents"),
    bytes,
    bytesReused,
    files: { ids, offsets, description: names.description },
    idFiles: written.map(({ ids }) => names.beside(ids)),
  };
}

function checkedShare({
  rank,
  worldSize,
}: TokenizeCorpusOptions): Pick<TokenizeCorpusOptions, "rank" | "worldSize"> {
  if (rank === undefined && worldSize === undefined) return {};
  if (rank === undefined || worldSize === undefined) {
    throw invalidOption("`rank` and `worldSize` go together", "give both, or neither");
  }
  wholeNumber("worldSize", worldSize, 1, MAX_WORLD_SIZE);
  return { rank: wholeNumber("rank", rank, 0, worldSize - 1), worldSize };
}

function checkInputs(
  { plan }: Corpus,
  outputs: Set<string>,
  { worldSize, holdout }: TokenizeCorpusOptions,
): void {
  for (const file of plan.files) {
    const name = showLocation(file.location);
    if (outputs.has(file.location)) {
      throw invalidOption(`${name} is both an input and an output`, "give the output another name");
    }
    if (isPipe(file) && (worldSize !== undefined || holdout)) {
      const need = holdout ? "`holdout` reads it twice" : "ranks cannot share it";
      const problem = `${name} can be read only once, and ${need}`;
      throw invalidOption(problem, "save it to a file, and name that");
    }
  }
}
