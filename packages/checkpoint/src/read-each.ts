import { PairmillError } from "@pairmill/core";
import { type StoredFile, storageFor } from "@pairmill/stream/internal";

export interface Readings<Content> {
  whole: Content[];
  /** An error for each file that is damaged, forbidden, or from a later version. */
  problems: PairmillError[];
}

/** Reads the files that can be read. One that a live run has just replaced is no problem. */
export async function readEach<Content>(
  files: readonly StoredFile[],
  read: (file: StoredFile) => Promise<Content>,
): Promise<Readings<Content>> {
  const whole: Content[] = [];
  const problems: PairmillError[] = [];
  for (const stored of files) {
    try {
      whole.push(await read(stored));
    } catch (error) {
      if (!(error instanceof PairmillError)) throw error;
      const isThere = (await storageFor(stored.location).list(stored.location)).length > 0;
      if (isThere) problems.push(error);
    }
  }
  return { whole, problems };
}
