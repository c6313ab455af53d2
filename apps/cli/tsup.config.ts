import { bundle } from "../../scripts/bundle.ts";

export default bundle({ pairmill: "src/pairmill.ts" });
