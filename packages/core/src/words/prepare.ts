import { type NormalForm, normalizeBytes } from "../unicode/normalize.ts";
import type { Batch } from "./batch.ts";
import { BatchBuilder } from "./batch-builder.ts";
import { Markers } from "./markers.ts";
import type { WordSettings } from "./settings.ts";

type Step = (batch: Batch) => Batch;

/**
 * What happens before splitting: specials are cut out, ending the document there, and each
 * document is normalized. The input is never changed, and is returned if it needs nothing. Any
 * other result is valid until the next call.
 */
export function createPreparer({ specials, normalize }: WordSettings): Step {
  const steps: Step[] = [];
  if (specials.length > 0) steps.push(createSpecialCutter(specials));
  if (normalize !== null) steps.push(createNormalizer(normalize));
  return (batch) => steps.reduce((current, step) => step(current), batch);
}

function createSpecialCutter(specials: readonly string[]): Step {
  const markers = new Markers(specials);
  const builder = new BatchBuilder();
  return (batch) => {
    const { bytes, ends } = batch;
    // One search runs over many documents, and is redone only if its match crosses an end.
    let found = markers.find(bytes, 0, bytes.length);
    if (found < 0) return batch;
    builder.clear();
    let start = 0;
    for (const end of ends) {
      while (found >= 0 && found < end) {
        if (found + markers.length > end) found = markers.find(bytes, found, end);
        if (found >= 0) {
          builder.add(bytes.subarray(start, found));
          start = found + markers.length;
        }
        found = markers.find(bytes, found >= 0 ? start : end, bytes.length);
      }
      builder.add(bytes.subarray(start, end));
      start = end;
    }
    return builder.view();
  };
}

function createNormalizer(form: NormalForm): Step {
  const builder = new BatchBuilder();
  return (batch) => {
    builder.clear();
    let start = 0;
    for (const end of batch.ends) {
      builder.add(normalizeBytes(batch.bytes.subarray(start, end), form));
      start = end;
    }
    return builder.view();
  };
}
