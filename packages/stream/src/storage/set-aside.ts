import { isFile } from "./is-file.ts";
import { storageFor } from "./storage-for.ts";

/** Renames a file to `NAME.old`, or the first such name that is free, and returns that. */
export async function setAside(location: string): Promise<string> {
  let target = `${location}.old`;
  for (let number = 2; await isFile(target); number++) target = `${location}.old${number}`;
  const storage = storageFor(location);
  await storage.put(target, storage.get(location));
  await storage.delete(location);
  return target;
}
