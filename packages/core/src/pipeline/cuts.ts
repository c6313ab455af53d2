// Where a document may be cut in two under any pipeline. The few characters around a position go
// through the edits, and the first splits then decide on what they have become.
import { createSentenceCutTest } from "../sentencepiece/sentences.ts";
import { classOf } from "../unicode/classes.ts";
import { charStart, encodeUtf8, validCodePointAt, validCodePointBefore } from "../unicode/utf8.ts";
import { type CutSettings, type CutTest, createCutTest, cutContextBytes } from "../words/cuts.ts";
import { Markers } from "../words/markers.ts";
import type { WordSettings } from "../words/settings.ts";
import type { CutContext, Edit } from "./component.ts";
import { isEdit, type Stages, stagesOf } from "./stages.ts";

/** What decides the safe cuts. The members below need a `pipeline`. Plain JSON. */
export interface DocumentCutSettings extends WordSettings, Pick<CutSettings, "joinedBytes"> {
  /** Whether some added token looks at the text beside it. */
  tokensLookAround?: boolean;
  /** The added tokens that are matched in the normalized text, as they are spelled there. */
  normalTokens?: string[];
  /** Where nothing splits: what a space becomes, and the symbols that a merge may join to that. */
  unsplit?: { space: string; joined: number[] };
}

/** How many characters on each side of a position are looked at. */
const CONTEXT_CHARS = 12;
const LINE_FEED = 0x0a;
const SPACE = 0x20;

/** How many bytes the test must see on each side of a position. */
export function documentCutContextBytes(settings: DocumentCutSettings): number {
  return cutContextBytes(settings) + (settings.pipeline ? 4 * (CONTEXT_CHARS + 1) : 0);
}

/**
 * Tells where a document may be cut without changing its words. The first half must then be marked
 * as `open`. `bytes` is raw text, which need not be valid.
 */
export function createDocumentCutTest(settings: DocumentCutSettings): CutTest {
  const { pipeline, specials, tokensLookAround, normalTokens, unsplit, joinedBytes } = settings;
  if (settings.sentencepiece) return createSentenceCutTest(settings, settings.sentencepiece);
  if (!pipeline) return createCutTest(settings);
  const stages = stagesOf(pipeline);
  const { normalizers, steps } = stages;
  const firstSplits = steps.findIndex((step) => !isEdit(step));
  const edits = (firstSplits < 0 ? steps : steps.slice(0, firstSplits)) as Edit[];
  const splits = (steps[firstSplits] as Stages["splits"] | undefined) ?? stages.splits;
  if (normalizers.length + steps.length === 0 && !tokensLookAround && !unsplit) {
    return createCutTest({ splits, normalize: null, specials, joinedBytes });
  }
  const prepends = normalizers.filter((edit) => edit.alwaysPrepends).length;
  // Edits that come after a split see single words, and cannot tell which one came first.
  const needsFirstWord = steps
    .slice(edits.length)
    .some((step) => isEdit(step) && step.needsDocumentStart);
  if (prepends > 1 || needsFirstWord || (splits.length === 0 && !unsplit)) return () => false;

  const markers = new Markers(specials);
  const continuing = normalizers.filter((edit) => !edit.alwaysPrepends);
  const separates = unsplit ? unjoinedTest(unsplit, stages) : splitTest({ splits, joinedBytes });
  const keepAway: Edit["around"] = (context) => (tokensLookAround ? withinWords(context) : context);
  const isSafe = (raw: CutContext): boolean => {
    const kept = keepAway(raw);
    const normal = kept && through(continuing, kept);
    // The second half starts after the space, and must come out as if it had not lost it.
    if (
      prepends > 0 &&
      (!kept || through(normalizers, [kept[0], kept[1].slice(1)])?.[1] !== normal?.[1])
    ) {
      return false;
    }
    const free = normal && keepAway(clearOfTokens(normal, normalTokens ?? []));
    const edited = free && through(edits, free);
    return edited !== undefined && separates(edited);
  };
  return (bytes, position) => {
    const at = position - prepends;
    if (at <= 0 || position >= bytes.length) return false;
    if (prepends > 0 && (bytes[at] !== SPACE || bytes[at - 1] <= SPACE || bytes[position] <= SPACE))
      return false;
    // Most positions are inside words, and are ruled out cheaply.
    const [left, right] = [validCodePointBefore(bytes, at), validCodePointAt(bytes, at)];
    if (left < 0 || right < 0 || classOf(left) === classOf(right)) return false;
    return (!unsplit || right === SPACE) && isSafe(contextAt(bytes, at, markers));
  };
}

/** Stops short of invalid bytes and added tokens, and of line ends, where a document may end. */
function contextAt(bytes: Uint8Array, position: number, markers: Markers): CutContext {
  let [left, right] = ["", ""];
  for (let i = 0, end = position; i < CONTEXT_CHARS && end > 0; i++) {
    const codePoint = validCodePointBefore(bytes, end);
    if (codePoint < 0 || (codePoint === LINE_FEED && i > 0) || markers.covers(bytes, end - 1))
      break;
    left = String.fromCodePoint(codePoint) + left;
    if (codePoint === LINE_FEED) break;
    end = charStart(bytes, end - 1);
  }
  for (let i = 0, start = position; i < CONTEXT_CHARS && start < bytes.length; i++) {
    const codePoint = validCodePointAt(bytes, start);
    if (codePoint < 0 || markers.covers(bytes, start)) break;
    right += String.fromCodePoint(codePoint);
    if (codePoint === LINE_FEED) break;
    start = position + encodeUtf8(right).length;
  }
  return [left, right];
}

function through(edits: Edit[], start: CutContext): CutContext | undefined {
  let context: CutContext | undefined = start;
  for (const edit of edits) context = context?.every(Boolean) ? edit.around(context) : undefined;
  return context?.every(Boolean) ? context : undefined;
}

/** Leaves out the white space that a token further away could take with it. */
function withinWords([left, right]: CutContext): CutContext {
  return [
    /\P{White_Space}*$/u.exec(left)?.[0] ?? "",
    /^\p{White_Space}*\P{White_Space}*/u.exec(right)?.[0] ?? "",
  ];
}

/** Leaves out whatever may be part of a token, also of one that reaches beyond the context. */
function clearOfTokens([left, right]: CutContext, tokens: string[]): CutContext {
  const text = left + right;
  let [start, end] = [0, text.length];
  for (const token of tokens) {
    for (let at = 1 - token.length; at < text.length; at++) {
      const [from, to] = [Math.max(at, 0), Math.min(at + token.length, text.length)];
      if (!text.startsWith(token.slice(from - at, to - at), from)) continue;
      if (from < left.length) start = Math.max(start, Math.min(to, left.length));
      if (to > left.length) end = Math.min(end, Math.max(from, left.length));
    }
  }
  return [text.slice(start, left.length), text.slice(left.length, end)];
}

function splitTest(
  settings: Pick<CutSettings, "splits" | "joinedBytes">,
): (context: CutContext) => boolean {
  const isCut = createCutTest({ ...settings, normalize: null, specials: [] });
  return ([left, right]) => isCut(encodeUtf8(left + right), encodeUtf8(left).length);
}

function unjoinedTest(
  { space, joined }: NonNullable<DocumentCutSettings["unsplit"]>,
  { alphabet }: Stages,
): (context: CutContext) => boolean {
  const joinedSet = new Set<number | undefined>(joined);
  return ([left, right]) =>
    right.startsWith(space) &&
    !joinedSet.has(
      alphabet === "bytes" ? encodeUtf8(left).at(-1) : [...left].at(-1)?.codePointAt(0),
    );
}
