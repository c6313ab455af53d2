import type { Content, PutOptions } from "./storage.ts";
import { storageFor } from "./storage-for.ts";

interface FileToPut extends PutOptions {
  location: string;
  content: Content;
}

/**
 * Writes files in order. Each write stays open around the rest, so no file is replaced until all
 * have been written.
 */
export async function putTogether(files: readonly FileToPut[]): Promise<void> {
  if (files.length === 0) return;
  const [{ location, content, ...options }, ...rest] = files;
  async function* withTheRest(): AsyncGenerator<Uint8Array> {
    yield* content;
    await putTogether(rest);
  }
  await storageFor(location).put(location, withTheRest(), options);
}
