import { bundle } from "../../scripts/bundle.ts";

export default bundle({ index: "src/index.ts", bullmq: "src/bullmq.ts" });
