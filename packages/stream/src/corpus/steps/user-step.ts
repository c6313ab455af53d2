import { showLocation } from "../../storage/location.ts";
import { isObject, kindOf } from "../documents/record-values.ts";
import { type Apply, type Documents, type Output, textOf } from "./documents.ts";
import type { StepOf } from "./step.ts";
import { loadModule, userFault } from "./user-module.ts";

/** A document, as {@link readDocuments} and a recipe give it to your own code. */
export interface CorpusDocument {
  /** Its text. */
  text: string;
  /** Its record, with at least the `fields` that were asked for. Empty for a text file. */
  fields: Record<string, unknown>;
  /** Its file's path within the corpus, with `/`. For a member of an archive, the archive's. */
  path: string;
}

/**
 * What a module makes of one document: `true` keeps it, `false` or `null` drops it, a string or
 * `{ text, fields }` takes its place, and a list of those becomes several documents.
 */
export type DocumentResult =
  | boolean
  | null
  | string
  | { text: string; fields?: Record<string, unknown> }
  | Iterable<string | { text: string; fields?: Record<string, unknown> }>;

export async function userStep(step: StepOf<"module">): Promise<Apply> {
  const call = await loadModule(step);
  const { batchSize } = step;
  async function apply(documents: Documents, out: Output): Promise<void> {
    const count = documents.ends.length;
    for (let first = 0; first < count; first += batchSize ?? 1) {
      if (batchSize === null) {
        const result = call(documentAt(documents, first));
        take(result instanceof Promise ? await result : result, first, out);
        continue;
      }
      const length = Math.min(batchSize, count - first);
      const results = await call(
        Array.from({ length }, (_, i) => documentAt(documents, first + i)),
      );
      // Where batches begin depends on the threads, so each result must belong to one document.
      if (!Array.isArray(results) || results.length !== length) {
        const gave = Array.isArray(results) ? `${results.length} results` : "no list";
        throw new Error(`it gave ${gave} for ${length} documents; give null to drop one`);
      }
      for (const [i, result] of results.entries()) take(result, first + i, out);
    }
  }
  return (documents, out) =>
    apply(documents, out).catch((error) => {
      throw userFault(step, error, `\n  while reading ${showLocation(documents.file.location)}`);
    });
}

function documentAt(documents: Documents, index: number): CorpusDocument {
  const fields = { ...documents.records?.[index] };
  return { text: textOf(documents, index), fields, path: documents.file.path };
}

function take(result: unknown, index: number, out: Output): void {
  if (result === true) out.keep(index);
  else if (typeof result === "object" && result !== null && Symbol.iterator in result) {
    let nth = 0;
    for (const part of result as Iterable<unknown>) put(part, index, ++nth, out);
  } else if (result !== false && result !== null) put(result, index, 0, out);
}

function put(result: unknown, index: number, nth: number, out: Output): void {
  if (typeof result === "string") out.put(index, result, nth);
  else if (isObject(result) && typeof result.text === "string") {
    out.put(index, result.text, nth, isObject(result.fields) ? result.fields : undefined);
  } else {
    const gave = result === undefined ? "nothing" : kindOf(result);
    throw new Error(`it gave ${gave}, not a text, a { text }, a list of them, true, false or null`);
  }
}
