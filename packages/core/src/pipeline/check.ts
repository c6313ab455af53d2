import type { Refusals } from "../formats/refusals.ts";
import { DECODERS, NORMALIZERS, POST_PROCESSORS, PRE_TOKENIZERS } from "./components.ts";
import type { Pipeline } from "./pipeline.ts";
import { componentsOf, entryOf } from "./sequence.ts";

/** Collects every part of a pipeline that cannot be run exactly. A malformed one throws. */
export function checkPipeline(pipeline: Pipeline, refusals: Refusals): void {
  for (const table of [NORMALIZERS, PRE_TOKENIZERS, POST_PROCESSORS, DECODERS]) {
    for (const component of componentsOf(pipeline[table.stage], table)) {
      refusals.collect(() => {
        const entry = entryOf<unknown>(component, table);
        // Most callers never run the post-processor, so its fields are read when one does.
        if (table !== POST_PROCESSORS) entry(component);
      });
    }
  }
}
