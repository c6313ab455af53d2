import { PairmillError } from "@pairmill/core";
import { localStorage } from "./local/local-storage.ts";
import { schemeOf, showLocation } from "./location.ts";
import type { Storage } from "./storage.ts";

const webStorage = onFirstUse(() => import("./http/http-reader.ts"));

const STORAGE_BY_SCHEME = new Map<string, Storage>([
  ["file", localStorage],
  ["s3", onFirstUse(() => import("./s3/s3-storage.ts"))],
  ["http", webStorage],
  ["https", webStorage],
  ["hf", onFirstUse(() => import("./hub/hub-reader.ts"))],
]);

/** The storage that holds `location`, which has been through `resolveLocation`. */
export function storageFor(location: string): Storage {
  const scheme = schemeOf(location) ?? "file";
  const storage = STORAGE_BY_SCHEME.get(scheme);
  if (storage) return storage;
  // The rest of a URL may hold a password.
  throw new PairmillError("UNSUPPORTED", `${scheme}:// locations are not supported`, {
    hint: "give a path, or an s3://, https:// or hf:// location",
  });
}

/** Each call imports its code, so that a run on local files loads no HTTP client. */
function onFirstUse(
  load: () => Promise<Pick<Storage, "list" | "get"> & Partial<Storage>>,
): Storage {
  return {
    list: async (...call) => (await load()).list(...call),
    async *get(...call) {
      yield* (await load()).get(...call);
    },
    put: async (...call) => ((await load()).put ?? refuseWrite)(...call),
    delete: async (location) => ((await load()).delete ?? refuseWrite)(location),
    isFolder: async (location) => (await load()).isFolder?.(location) ?? false,
  };
}

function refuseWrite(location: string): never {
  const message = `cannot write ${showLocation(location)}: ${schemeOf(location)}:// is read-only`;
  throw new PairmillError("WRITE_FAILED", message, {
    hint: "write to a folder or an s3:// bucket",
  });
}
