import { PairmillError } from "@pairmill/core";
import type { CorpusBatch } from "./corpus-batch.ts";

const HINT =
  "check the file's --format, divide a text file with --documents or --separator, or store the data in smaller pieces";

/** The same batches, for a caller whose `bufferBytes` no flag can raise, as the readers advise. */
export async function* withFixedBuffer(
  batches: AsyncIterable<CorpusBatch>,
): AsyncGenerator<CorpusBatch> {
  try {
    yield* batches;
  } catch (cause) {
    if (!(cause instanceof PairmillError && /--memory|buffer size/.test(cause.hint ?? "")))
      throw cause;
    throw new PairmillError(cause.code, cause.message, { hint: HINT, cause });
  }
}
