// The `pairmill` of a git install, which cannot depend on the workspace's packages and so holds them.
import { bundle, ONE_CHUNK } from "./scripts/bundle.ts";

export default bundle(
  {
    pairmill: "apps/cli/src/pairmill.ts",
    worker: "packages/stream/src/engine/worker.ts",
    "estimate-worker": "packages/estimate/src/estimate-worker.ts",
  },
  {
    // tsup leaves out `dependencies` by itself, but not `optionalDependencies`.
    external: ["zstd-napi"],
    esbuildOptions(options) {
      Object.assign(options, ONE_CHUNK, { conditions: ["pairmill-source"] });
    },
  },
);
