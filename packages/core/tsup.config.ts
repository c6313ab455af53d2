import { bundle } from "../../scripts/bundle.ts";

export default bundle({
  index: "src/index.ts",
  sentencepiece: "src/sentencepiece.ts",
  internal: "src/internal.ts",
});
