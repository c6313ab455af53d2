import { bufferOf } from "../storage/buffer-of.ts";
import type { ReadContext } from "./documents/context.ts";
import type { CorpusBatch, ReadNeeds } from "./documents/corpus-batch.ts";
import type { InputFile } from "./files/input-file.ts";
import { END } from "./files/ranges.ts";
import type { Corpus } from "./open-corpus.ts";
import { readJob } from "./steps/read-job.ts";

export interface FileBatch {
  file: InputFile;
  batch: CorpusBatch;
  /** Decodes one of the batch's documents. */
  textOf(index: number): string;
}

/** Reads a whole corpus in order on this thread, and passes the readers' notes on. */
export async function* readCorpus(
  { job, plan }: Corpus,
  needs: ReadNeeds,
  { signal, say }: ReadContext,
): AsyncGenerator<FileBatch> {
  for (const file of plan.files) {
    for await (const batch of readJob(job, file, [[0, END]], needs, signal)) {
      for (const { type, message, hint } of batch.notes ?? []) say?.(type, message, hint);
      const [bytes, ends] = [bufferOf(batch.bytes), batch.ends];
      const textOf = (index: number): string =>
        bytes.toString("utf8", ends[index - 1] ?? 0, ends[index]);
      yield { file, batch, textOf };
    }
  }
}
