// Words on disk, as small temporary counts files that threads take one at a time.
import type { Counts } from "@pairmill/core/internal";
import { noTotals } from "../../../corpus/documents/totals.ts";
import { storageFor } from "../../../storage/storage-for.ts";
import { writeCounts } from "../../counts/counts-file.ts";
import type { CountsFile } from "../../counts/info.ts";
import { newCountsLocation } from "../../counts/locations.ts";

export interface Parts {
  files: CountsFile[];
  /** The tokens that there were when a pass spelled these words in ids. Null if they are text. */
  encodedAt: number | null;
}

export function writePart(counts: Counts, folder: string): Promise<CountsFile> {
  const info = { words: null, covers: [], totals: noTotals() };
  return writeCounts(newCountsLocation(folder, "pass"), counts, info, { durable: false });
}

/** Starts a new file after every `partBytes`. */
export async function writeParts(
  counts: Counts,
  folder: string,
  partBytes: number,
): Promise<CountsFile[]> {
  const blocks = (async function* () {
    yield* counts;
  })();
  const files: CountsFile[] = [];
  let next = await blocks.next();
  async function* part(): AsyncGenerator<Uint8Array> {
    for (let bytes = 0; !next.done && bytes < partBytes; next = await blocks.next()) {
      bytes += next.value.length;
      yield next.value;
    }
  }
  try {
    while (!next.done) files.push(await writePart(part(), folder));
  } finally {
    await blocks.return();
  }
  return files;
}

export async function removeParts(files: readonly CountsFile[]): Promise<void> {
  for (const { location } of files) await storageFor(location).delete(location);
}
