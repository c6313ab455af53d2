import { PairmillError } from "@pairmill/core";
import { localStorage } from "./local/local-storage.ts";
import { schemeOf } from "./location.ts";
import { s3Storage } from "./s3/s3-storage.ts";
import type { Storage } from "./storage.ts";

const STORAGE_BY_SCHEME = new Map<string, Storage>([
  ["file", localStorage],
  ["s3", s3Storage],
]);

/** The storage that holds `location`, which has been through `resolveLocation`. */
export function storageFor(location: string): Storage {
  const scheme = schemeOf(location) ?? "file";
  const storage = STORAGE_BY_SCHEME.get(scheme);
  if (storage) return storage;
  // The rest of a URL may hold a password.
  throw new PairmillError("UNSUPPORTED", `${scheme}:// locations are not supported`, {
    hint: "copy the files to a folder or an s3:// bucket, and give that",
  });
}
