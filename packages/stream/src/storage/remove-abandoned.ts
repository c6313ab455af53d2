import { isAbandoned, isTemporary } from "./local/temporary-file.ts";
import { storageFor } from "./storage-for.ts";

/** Removes the temporary files that dead runs left in a folder. Failures are ignored. */
export async function removeAbandoned(folder: string, { isDeep = false } = {}): Promise<void> {
  const storage = storageFor(folder);
  const skip = (location: string): boolean => !isDeep && !isTemporary(location);
  for (const file of await storage.list(folder, { skip }).catch(() => [])) {
    if (isAbandoned(file)) await storage.delete(file.location).catch(() => {});
  }
}
