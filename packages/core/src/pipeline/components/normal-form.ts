import { Stability } from "../../unicode/kinds.ts";
import {
  changedRanges,
  decompositionOf,
  type NormalForm,
  nextUnstable,
  normalizeText,
  stabilityTable,
} from "../../unicode/normalize.ts";
import { encodeUtf8 } from "../../unicode/utf8.ts";
import type { BatchEditor } from "../../words/batch-editor.ts";
import type { Edit } from "../component.ts";

/** NFC, NFD, NFKC or NFKD. */
export function normalForm(form: NormalForm): Edit {
  return {
    next: (bytes, from) => nextUnstable(bytes, from, form),
    apply(editor, from, to) {
      const { source, origins } = editor;
      for (const { start, end, text, normal } of changedRanges(source.subarray(from, to), form)) {
        if (!origins) editor.replace(from + start, from + end, encodeUtf8(normal));
        else if (origins.style === "covering") replaceClusters(editor, from + start, text, form);
        else replaceCharacters(editor, from + start, text, normal, form);
      }
    },
    around([left, right]) {
      const [before, after] = [clustersOf(left, form), clustersOf(right, form)];
      if (!startsCluster(right, form)) return undefined;
      // The outermost clusters may go on beyond the context.
      if (!startsCluster(left, form)) before.shift();
      after.pop();
      return [normalizeText(before.join(""), form), normalizeText(after.join(""), form)];
    },
  };
}

function startsCluster(text: string, form: NormalForm): boolean {
  return stabilityTable(form)[text.codePointAt(0) ?? 0] < Stability.Reorders;
}

/** Divides text where normalization cannot reach across: each part is a character and its marks. */
function clustersOf(text: string, form: NormalForm): string[] {
  const clusters: string[] = [];
  for (const char of text) {
    if (clusters.length === 0 || startsCluster(char, form)) clusters.push(char);
    else clusters[clusters.length - 1] += char;
  }
  return clusters;
}

/** Gives all that a cluster becomes the offsets of the whole cluster. */
function replaceClusters(editor: BatchEditor, at: number, text: string, form: NormalForm): void {
  for (const cluster of clustersOf(text, form)) {
    const end = at + encodeUtf8(cluster).length;
    const normal = normalizeText(cluster, form);
    if (normal !== cluster) editor.replace(at, end, encodeUtf8(normal));
    at = end;
  }
}

/**
 * Gives each new character the offsets of one old character, as `tokenizers` does. Both texts
 * decompose into the same parts, and the first part of each old character carries a weight of 1.
 * A new character moves on by as many old ones as its parts weigh, and takes the first of them, or
 * the one before if it weighs nothing. So "é", composed of "e" and an accent, spans only the "e".
 */
function replaceCharacters(
  editor: BatchEditor,
  at: number,
  text: string,
  normal: string,
  form: NormalForm,
): void {
  const decomposition = decompositionOf(form);
  const bounds = [at];
  const weights = new Map<string, { list: number[]; used: number }>();
  for (const char of text) {
    bounds.push(bounds[bounds.length - 1] + encodeUtf8(char).length);
    [...char.normalize(decomposition)].forEach((part, i) => {
      const queue = weights.get(part) ?? { list: [], used: 0 };
      queue.list.push(Number(i === 0));
      weights.set(part, queue);
    });
  }
  const end = bounds[bounds.length - 1];
  editor.replace(at, end);
  let next = 0;
  for (const char of normal) {
    let weight = 0;
    for (const part of char.normalize("NFD")) {
      const queue = weights.get(part);
      if (queue) weight += queue.list[queue.used++];
    }
    const origin = weight > 0 ? next : next - 1;
    editor.replace(end, end, encodeUtf8(char), bounds[Math.max(origin, 0)], bounds[origin + 1]);
    next += weight;
  }
}
