import { PairmillError, type TiktokenOptions } from "@pairmill/core";
import type { ReadOptions } from "./corpus/documents/options.ts";
import { COUNTS_MAGIC } from "./corpus/files/file-kinds.ts";
import { COUNTS_NAME } from "./corpus/plan/survey-file.ts";
import type { RunOptions } from "./engine/run-options.ts";
import { layoutsFor } from "./engine/tokenize/token-files.ts";
import { loadTokenizer, tokenizerIn } from "./engine/tokenizer-files/load-tokenizer.ts";
import { looksLikePieces } from "./engine/tokenizer-files/piece-files.ts";
import { withRun } from "./engine/with-run.ts";
import { type CorpusDescription, describeCorpus } from "./inspect/describe-corpus.ts";
import type { CountsDescription } from "./inspect/describe-counts.ts";
import { describeTokenizer, type TokenizerDescription } from "./inspect/describe-tokenizer.ts";
import { isFile } from "./storage/is-file.ts";
import { nameOf, resolveLocation, showLocation } from "./storage/location.ts";
import { readWhole } from "./storage/read-whole.ts";
import { withPinnedRevisions } from "./storage/revisions.ts";
import { storageFor } from "./storage/storage-for.ts";

const HEAD_BYTES = 256;
const TOKENIZER_NAME =
  /^(tokenizer\.(json|model)|(vocab|encoder)\.json|merges\.txt|vocab\.bpe|.*\.tiktoken)$/;
const TOKENIZER_HEAD = /^\s*\{\s*"version"\s*:\s*"1\.0"\s*,\s*"truncation"/;

/** What a path holds, as plain JSON. Later versions may add kinds. */
export type PathDescription = CorpusDescription | CountsDescription | TokenizerDescription;

/** The options of {@link inspectPath}. A bare `.tiktoken` file needs its pattern or regex. */
export interface InspectPathOptions
  extends ReadOptions,
    Pick<TiktokenOptions, "pattern" | "regex">,
    Pick<RunOptions, "tempDir" | "signal" | "onProgress"> {
  /** Of a corpus: how many files to open and describe. Default: 10. */
  maxFiles?: number;
  /** Of a corpus: how many documents to show. Default: 3. */
  maxDocuments?: number;
}

/**
 * Describes the counts file or the tokenizer at a path. Anything else is taken for a corpus, and
 * described from the starts of its first files. An ambiguous field, table or subset is then one of
 * its `problems`, and what there is to choose from is still listed.
 *
 * @example
 * ```ts
 * const found = await inspectPath("corpus");
 * if (found.kind === "corpus") console.log(found.fileCount, found.documents[0].text);
 * ```
 */
export async function inspectPath(
  path: string,
  options: InspectPathOptions = {},
): Promise<PathDescription> {
  return withPinnedRevisions(() => describePath(path, options));
}

async function describePath(path: string, options: InspectPathOptions): Promise<PathDescription> {
  const location = resolveLocation(path);
  const storage = storageFor(location);
  const [first] = await storage.list(location, { skip: () => true });
  const file = first?.location === location && first.version !== "" ? first : undefined;
  const head = file
    ? await readWhole(storage.get(location, 0, Math.min(file.size, HEAD_BYTES)))
    : Buffer.of();

  const hasMagic = COUNTS_MAGIC.equals(head.subarray(0, COUNTS_MAGIC.length));
  if (file && (hasMagic || COUNTS_NAME.test(location) || options.format === "counts")) {
    const { describeCounts } = await import("./inspect/describe-counts.ts");
    return withRun(options, (run) => describeCounts(file, run));
  }
  const hasHead = TOKENIZER_HEAD.test(head.toString()) || looksLikePieces(head);
  const isTokenizer = file && (TOKENIZER_NAME.test(nameOf(location)) || hasHead);
  // A web server may answer for any path below a file.
  const inFolder = first?.location === location ? undefined : await tokenizerIn(location);
  const tokenizerFile = isTokenizer ? location : inFolder;
  if (tokenizerFile !== undefined) {
    const { pattern, regex } = options;
    return describeTokenizer(await loadTokenizer(location, { pattern, regex }), tokenizerFile);
  }
  const description = `${location}.json`;
  if (file && !options.format && layoutsFor(location).length > 0 && (await isFile(description))) {
    throw new PairmillError("INVALID_TEXT", `${showLocation(location)} holds ids, not text`, {
      hint: `${showLocation(description)} describes them`,
    });
  }
  return describeCorpus(path, options);
}
