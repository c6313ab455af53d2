// Before the kernel splits it, text is a list of chunks. Each starts as a document. Added tokens
// and early splits divide chunks, and edits change each one by itself.
import { OffsetList } from "../number-list.ts";
import { type Batch, oneDocument } from "../words/batch.ts";
import { BatchEditor, type Origins, type TrackedBatch } from "../words/batch-editor.ts";
import { createRegexSplitter } from "../words/regex.ts";
import type { Split } from "../words/splits.ts";
import type { Edit } from "./component.ts";
import { isEdit, type Stages } from "./stages.ts";

/** Chunks laid end to end, as the documents of a batch are. */
export interface Chunks extends TrackedBatch {
  /** For each chunk, the id plus one of the added token after it, or 0. Absent if all are 0. */
  tokens?: Uint32Array;
  /** With `origins`: for each chunk that has such a token, what the token matched. */
  matches?: (Match | undefined)[];
  /** For each document, how many chunks there are up to its end. Absent if each is one chunk. */
  documentEnds?: Uint32Array;
}

export interface Match {
  text: Uint8Array;
  /** Its origin. */
  start: number;
  end: number;
}

/** Takes the next range of a chunk, and the added token that it is, if any. */
export type OnSpan = (start: number, end: number, id?: number) => void;

/** Never changes its input. Its result is valid until the next call. */
export type Step = (chunks: Chunks) => Chunks;

/** The first position from `from` where a step may have work to do. */
type Search = (bytes: Uint8Array, from: number) => number;

const everywhere: Search = (_bytes, from) => from;
const SPACE = 0x20;

/** The steps that come before the kernel's splits, with `afterNormalizing` among them. */
export function createSteps(stages: Stages, afterNormalizing: Step[] = []): Step[] {
  return [
    ...stages.normalizers.map(editStep),
    ...afterNormalizing,
    ...stages.steps.map((step) => (isEdit(step) ? editStep(step) : splitStep(step))),
  ];
}

export function runSteps(steps: Step[], chunks: Chunks): Chunks {
  return steps.reduce((current, step) => step(current), chunks);
}

/** A batch's documents as chunks, with origins if a `style` is given or the stages need them. */
export function chunksOf(batch: Batch, stages: Stages, style?: Origins["style"]): Chunks {
  const { normalizers, steps } = stages;
  const { bytes, ends } =
    batch.open && normalizers.some((edit) => edit.alwaysPrepends) ? withoutLastSpace(batch) : batch;
  // Once text has been removed or split, only its origin tells whether it starts the document.
  const needsOrigins =
    steps.some((step) => isEdit(step) && step.needsDocumentStart) &&
    (normalizers.length > 0 || !steps.every(isEdit));
  if (!style && !needsOrigins) return { bytes, ends };
  const starts = new Uint32Array(bytes.length);
  for (let i = 0, from = 0; i < ends.length; from = ends[i++]) {
    for (let at = from; at < ends[i]; at++) starts[at] = at - from;
  }
  return {
    bytes,
    ends,
    origins: { starts, ends: starts.map((start) => start + 1), style: style ?? "exact" },
  };
}

/** Such a document was cut after a space, which Prepend puts back before the second half. */
function withoutLastSpace(batch: Batch): Batch {
  const last = batch.bytes.length - 1;
  if (batch.bytes[last] !== SPACE || (batch.ends.at(-2) ?? 0) > last) return batch;
  return { bytes: batch.bytes.subarray(0, last), ends: batch.ends.with(-1, last) };
}

export function editStep(edit: Edit): Step {
  const editor = new BatchEditor();
  const search = edit.next ?? everywhere;
  return (chunks) => {
    const { bytes, ends, origins, documentEnds } = chunks;
    let next = search(bytes, 0);
    if (next >= bytes.length) return chunks;
    editor.open(chunks);
    for (let i = 0, from = 0, document = 0; i < ends.length; from = ends[i++]) {
      if (documentEnds?.[document] === i) document++;
      if (next < from) next = search(bytes, from);
      if (next < ends[i]) {
        const isFirst = !documentEnds || i === (documentEnds[document - 1] ?? 0);
        edit.apply(editor, from, ends[i], origins ? origins.starts[from] === 0 : isFirst);
      }
      editor.endDocument(ends[i]);
    }
    return { ...chunks, ...editor.close() };
  };
}

function splitStep(splits: Split[]): Step {
  const split = createRegexSplitter(splits);
  return divideStep((chunk, onSpan) => {
    const { ends, removed } = split(oneDocument(chunk));
    for (let i = 0, start = 0, gone = 0; i < ends.length; start = ends[i++]) {
      if (removed[gone] === start) gone++;
      else onSpan(start, ends[i]);
    }
  });
}

/** Makes a chunk of each span that is text. The text of tokens, and between spans, is removed. */
export function divideStep(
  findSpans: (chunk: Uint8Array, onSpan: OnSpan) => void,
  search: Search = everywhere,
): Step {
  const editor = new BatchEditor();
  const tokens = new OffsetList();
  let matches: Chunks["matches"];
  /** Where the chunk that is being divided starts, and where the text kept of it ends. */
  let [from, kept] = [0, 0];
  let hasText = false;

  const endChunk = (token: number, match: Match | undefined): void => {
    editor.endDocument(kept);
    tokens.push(token);
    matches?.push(match);
    hasText = false;
  };
  const onSpan: OnSpan = (start, end, id) => {
    if (id !== undefined) {
      const { source, origins } = editor;
      endChunk(id + 1, origins && matchOf(source, origins, from + start, from + end));
      return;
    }
    if (hasText) endChunk(0, undefined);
    if (kept < from + start) editor.replace(kept, from + start);
    kept = from + end;
    hasText = true;
  };

  return (chunks) => {
    const { bytes, ends, origins } = chunks;
    let next = search(bytes, 0);
    if (next >= bytes.length) return chunks;
    const counts = new Uint32Array(ends.length);
    editor.open(chunks);
    tokens.length = from = 0;
    matches = origins && [];
    for (let i = 0; i < ends.length; from = ends[i++]) {
      const to = ends[i];
      if (next < from) next = search(bytes, from);
      kept = next < to ? from : to;
      if (next < to) findSpans(bytes.subarray(from, to), onSpan);
      endChunk(chunks.tokens?.[i] ?? 0, chunks.matches?.[i]);
      if (kept < to) editor.replace(kept, to);
      counts[i] = tokens.length;
    }
    const documentEnds = chunks.documentEnds?.map((count) => counts[count - 1]) ?? counts;
    return { ...editor.close(), tokens: tokens.view(), matches, documentEnds };
  };
}

function matchOf(bytes: Uint8Array, { starts, ends }: Origins, start: number, end: number): Match {
  return { text: bytes.subarray(start, end), start: starts[start], end: ends[end - 1] };
}
