import { bundle } from "../../scripts/bundle.ts";

export default bundle({ index: "src/index.ts", "estimate-worker": "src/estimate-worker.ts" });
