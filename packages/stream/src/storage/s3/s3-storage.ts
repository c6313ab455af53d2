import type { Storage } from "../storage.ts";

/** Each call imports its code, so that a run on local files loads no HTTP client. */
export const s3Storage: Storage = {
  list: async (...call) => (await import("./list.ts")).list(...call),
  async *get(...call) {
    yield* (await import("./get.ts")).get(...call);
  },
  put: async (...call) => (await import("./put.ts")).put(...call),
  delete: async (location) => (await import("./delete.ts")).deleteObject(location),
};
