import type { Batch } from "../words/batch.ts";
import { Markers } from "../words/markers.ts";
import { chunksOf, createSteps, divideStep, runSteps, type Step } from "./chunks.ts";
import type { Stages } from "./stages.ts";

/**
 * What happens to training text before the kernel splits it: specials are cut out, ending the
 * document there, and the rest is edited. The input is never changed, and its bytes are not copied
 * if they need nothing. The result is valid until the next call.
 */
export function createPreparer(
  stages: Stages,
  specials: readonly string[],
): (batch: Batch) => Batch {
  const steps = createSteps(stages);
  if (specials.length > 0) steps.unshift(specialsStep(new Markers(specials)));
  return (batch) => runSteps(steps, chunksOf(batch, stages));
}

function specialsStep(markers: Markers): Step {
  const search = (bytes: Uint8Array, from: number): number => {
    const start = markers.find(bytes, from, bytes.length);
    return start < 0 ? bytes.length : start;
  };
  return divideStep((chunk, onSpan) => {
    for (let at = 0; at < chunk.length; ) {
      const start = search(chunk, at);
      if (start > at) onSpan(at, start);
      at = start + markers.length;
      if (start < chunk.length) onSpan(start, at, markers.index);
    }
  }, search);
}
