import { MAX_BATCH_BYTES } from "./counts/word-counter.ts";
import { PairmillError } from "./error.ts";
import { createDocumentCutTest } from "./pipeline/cuts.ts";
import { batchOf } from "./tokenizer/input.ts";
import { type Batch, oneDocument } from "./words/batch.ts";
import type { WordSettings } from "./words/settings.ts";

/** Documents, as strings or as UTF-8. */
export type Texts = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;

const BATCH_BYTES = 1 << 18;
const BATCH_DOCUMENTS = 1 << 14;

/** Packs short documents together, and cuts long ones where that changes no word. */
export async function* batchesOf(texts: Texts, words: WordSettings): AsyncGenerator<Batch> {
  const isCut = createDocumentCutTest(words);
  const bytes = new Uint8Array(2 * BATCH_BYTES);
  const ends = new Uint32Array(BATCH_DOCUMENTS);
  let length = 0;
  let documents = 0;
  let index = 0;
  for await (const text of texts) {
    let rest = utf8Of(text, index++);
    // The end of a long text goes by itself too, since only a batch's first document can continue.
    for (let continues = false; rest.length > (continues ? 0 : BATCH_BYTES); ) {
      let cut = Math.min(BATCH_BYTES, rest.length);
      while (cut < rest.length && !isCut(rest, cut)) cut++;
      if (cut > MAX_BATCH_BYTES) {
        throw new PairmillError(
          "LIMIT_EXCEEDED",
          `text ${index - 1} runs for over 1 GiB with no place to cut it`,
          { hint: "give it as several texts" },
        );
      }
      yield { ...oneDocument(rest.subarray(0, cut)), open: cut < rest.length, continues };
      continues = true;
      rest = rest.subarray(cut);
    }
    bytes.set(rest, length);
    ends[documents++] = length += rest.length;
    if (length < BATCH_BYTES && documents < BATCH_DOCUMENTS) continue;
    yield { bytes: bytes.subarray(0, length), ends: ends.subarray(0, documents) };
    length = documents = 0;
  }
  yield { bytes: bytes.subarray(0, length), ends: ends.subarray(0, documents) };
}

function utf8Of(text: string | Uint8Array, index: number): Uint8Array {
  try {
    return batchOf(text).bytes;
  } catch (cause) {
    if (!(cause instanceof PairmillError)) throw cause;
    const hint =
      cause.code === "INVALID_TEXT" ? cause.hint : "pass the text of each record, not the record";
    throw new PairmillError(cause.code, `text ${index}: ${cause.message}`, { hint, cause });
  }
}
