import { createHash } from "node:crypto";
import { PairmillError, type Tokenizer } from "@pairmill/core";
import { encodeUtf8 } from "@pairmill/core/internal";
import { isPipe, storedBytesOf } from "../../corpus/files/input-file.ts";
import type { Corpus } from "../../corpus/open-corpus.ts";
import { nameOf } from "../../storage/location.ts";
import { putTogether } from "../../storage/put-together.ts";
import { encodeCorpus } from "../encode/encode-corpus.ts";
import type { Encoding } from "../encode/encoding-thread.ts";
import { ID_ARRAYS } from "../encode/id-writer.ts";
import type { LocalRun } from "../run/run.ts";
import { npyHeader } from "./npy.ts";
import { OFFSET_BYTES, OffsetsSpool } from "./offsets-spool.ts";
import type { TokenFiles, TokensDescription } from "./token-files.ts";

export async function writeTokens(
  tokenizer: Tokenizer,
  corpus: Corpus,
  encoding: Encoding,
  files: TokenFiles,
  run: LocalRun,
): Promise<number> {
  const { dtype, eosId } = encoding;
  const { stats } = run.reporter;
  const isNpy = /\.npy$/i.test(files.ids);
  const spool = new OffsetsSpool(run);
  const total = corpus.plan.files.some(isPipe) ? null : storedBytesOf(corpus.plan.files);
  let tokens = 0;
  let tokenizerSha256 = "";
  const header = (): Uint8Array => npyHeader(ID_ARRAYS[dtype].BYTES_PER_ELEMENT, tokens);

  async function* ids(): AsyncGenerator<Uint8Array> {
    if (isNpy) yield header();
    let done = 0;
    for await (const part of encodeCorpus(corpus, encoding, run)) {
      // Hashing here overlaps with the threads' work.
      tokenizerSha256 ||= createHash("sha256")
        .update(tokenizer.toFiles()["tokenizer.json"])
        .digest("hex");
      await spool.add(tokens, part.ends);
      yield new Uint8Array(part.ids.buffer, 0, part.ids.byteLength);
      tokens += part.idCount;
      done += part.storedBytes;
      run.reporter.addTotals(part.totals);
      run.reporter.progress("encode", done, total);
    }
    if (stats.bytes > 0) return;
    throw new PairmillError("EMPTY_INPUT", "the inputs gave no text", {
      hint: "check the input, and the options that say how to read it and what to keep",
    });
  }
  async function* offsets(): AsyncGenerator<Uint8Array> {
    if (isNpy) yield npyHeader(OFFSET_BYTES, stats.documents + 1);
    yield* spool.read();
  }
  function* description(): Generator<Uint8Array> {
    const content: TokensDescription = {
      format: "pairmill-tokens",
      version: 1,
      files: { ids: nameOf(files.ids), offsets: nameOf(files.offsets) },
      dtype,
      tokens,
      documents: stats.documents,
      bytes: stats.bytes,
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
