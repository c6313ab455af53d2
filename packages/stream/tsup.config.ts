import { bundle } from "../../scripts/bundle.ts";

export default bundle({
  index: "src/index.ts",
  internal: "src/internal.ts",
  worker: "src/engine/worker.ts",
});
