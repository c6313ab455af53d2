// Prepares text as SentencePiece's trainer does. Unlike a tokenizer's normalizer, it adds the prefix
// before it looks for meta pieces. Words keep their spaces, which are a third of the size of `▁`.

import { OffsetList } from "../number-list.ts";
import { editStep, type Step } from "../pipeline/chunks.ts";
import { validCodePointAt, validCodePointBefore } from "../unicode/utf8.ts";
import type { Batch } from "../words/batch.ts";
import type { CutTest } from "../words/cuts.ts";
import { Markers } from "../words/markers.ts";
import type { WordSettings } from "../words/settings.ts";
import { BOUNDARY, META_SPACE_CODE, mayJoin, pieceClasses, SPACE } from "./characters.ts";
import type { PieceSettings } from "./options.ts";
import { META_SPACE, metaPieces } from "./pieces.ts";

const NEWLINE = 0x0a;

export function createSentencePreparer(
  words: WordSettings,
  { prefixSpace }: PieceSettings,
): (batch: Batch) => Batch {
  const toSentences = createSentenceMaker(prefixSpace);
  const unescapeSpaces = replaceStep([META_SPACE], SPACE);
  const markMetaPieces = replaceStep(metaTexts(words), BOUNDARY);
  return (batch) => markMetaPieces(unescapeSpaces(toSentences(batch)));
}

/** A sentence may be cut where a word ends, unless a meta piece might span the place. */
export function createSentenceCutTest(words: WordSettings, settings: PieceSettings): CutTest {
  const classes = pieceClasses(settings);
  const spelled = (codePoint: number): string =>
    String.fromCodePoint(codePoint === META_SPACE_CODE ? SPACE : codePoint);
  const metaPairs = new Set(
    metaTexts(words).flatMap((text) => [...text].map((char, i, chars) => char + chars[i + 1])),
  );
  return (bytes, position) => {
    if (position <= 0 || position >= bytes.length) return false;
    const left = validCodePointBefore(bytes, position);
    const right = validCodePointAt(bytes, position);
    if (left < 0 || right < 0 || mayJoin(classes[left], classes[right])) return false;
    return !metaPairs.has(spelled(left) + spelled(right));
  };
}

/** SentencePiece escapes the text's spaces first, so it never finds a piece that holds a plain one. */
function metaTexts(words: WordSettings): string[] {
  const findable = metaPieces(words.specials, words.sentencepiece).filter(
    (piece) => !piece.includes(" "),
  );
  return findable.map((piece) => piece.replaceAll(META_SPACE, " "));
}

/** Replaces each of the texts, leftmost and then longest, with one byte. */
function replaceStep(texts: string[], byte: number): Step {
  const markers = new Markers(texts);
  const replacement = Uint8Array.of(byte);
  const find = (bytes: Uint8Array, from: number, to = bytes.length): number => {
    const start = markers.find(bytes, from, to);
    return start < 0 ? to : start;
  };
  return editStep({
    next: find,
    apply(editor, from, to) {
      const { source } = editor;
      for (let at = find(source, from, to); at < to; at = find(source, at + markers.length, to)) {
        editor.replace(at, at + markers.length, replacement);
      }
    },
    around: () => undefined,
  });
}

/** Drops the end of each line, and puts a space before each sentence that is not empty. */
function createSentenceMaker(prefixSpace: boolean): (batch: Batch) => Batch {
  let copy = new Uint8Array(0);
  const [sentenceEnds, prefixes] = [new OffsetList(), new OffsetList()];
  return ({ bytes, ends, continues, areLines }) => {
    // The text starts this far in, so that each sentence moves back even with its space.
    const shift = ends.length;
    if (copy.length < shift + bytes.length) copy = new Uint8Array(1.25 * (shift + bytes.length));
    copy.set(bytes, shift);
    sentenceEnds.length = prefixes.length = 0;
    // A line's end makes room for the next one's space, so most lines move together, as one run.
    let [runSource, runTarget, length] = [shift, 0, 0];
    for (let index = 0, start = 0; index < ends.length; start = ends[index++]) {
      const end = ends[index] - Number(areLines === true && bytes[ends[index] - 1] === NEWLINE);
      if (end <= start) continue;
      if (prefixSpace && !(continues && index === 0)) prefixes.push(length++);
      if (shift + start - runSource !== length - runTarget) {
        copy.copyWithin(runTarget, runSource, runSource + length - runTarget);
        runSource = shift + start;
        runTarget = length;
      }
      length += end - start;
      sentenceEnds.push(length);
    }
    copy.copyWithin(runTarget, runSource, runSource + length - runTarget);
    for (let i = 0; i < prefixes.length; i++) copy[prefixes.items[i]] = SPACE;
    return { bytes: copy.subarray(0, length), ends: sentenceEnds.view() };
  };
}
