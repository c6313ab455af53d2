import { bundle, ONE_CHUNK } from "../../scripts/bundle.ts";

export default bundle(
  { index: "src/index.ts", internal: "src/internal.ts", worker: "src/engine/worker.ts" },
  { esbuildOptions: (options) => void Object.assign(options, ONE_CHUNK) },
);
