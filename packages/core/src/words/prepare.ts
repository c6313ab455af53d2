import { type NormalForm, nextUnstable, normalizeBytes } from "../unicode/normalize.ts";
import type { Batch } from "./batch.ts";
import { BatchEditor } from "./batch-editor.ts";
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
  const editor = new BatchEditor();
  return (batch) => {
    const { bytes, ends } = batch;
    // One search runs over many documents, and is redone only if its match crosses an end.
    let found = markers.find(bytes, 0, bytes.length);
    if (found < 0) return batch;
    editor.open(batch);
    for (const end of ends) {
      while (found >= 0 && found < end) {
        if (found + markers.length > end) found = markers.find(bytes, found, end);
        if (found >= 0) {
          editor.endDocument(found);
          editor.replace(found, found + markers.length);
        }
        found = markers.find(bytes, found >= 0 ? found + markers.length : end, bytes.length);
      }
      editor.endDocument(end);
    }
    return editor.close() ?? batch;
  };
}

function createNormalizer(form: NormalForm): Step {
  const editor = new BatchEditor();
  return (batch) => {
    const { bytes, ends } = batch;
    let unstable = nextUnstable(bytes, 0, form);
    if (unstable === bytes.length) return batch;
    editor.open(batch);
    let start = 0;
    for (const end of ends) {
      if (unstable < end) {
        const document = bytes.subarray(start, end);
        const normal = normalizeBytes(document, form);
        if (normal !== document) editor.replace(start, end, normal);
        unstable = nextUnstable(bytes, end, form);
      }
      editor.endDocument(end);
      start = end;
    }
    return editor.close() ?? batch;
  };
}
