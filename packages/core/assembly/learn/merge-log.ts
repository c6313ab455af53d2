// Lists the pairs that merges create. Most are too rare to need a list, but only the selector can
// tell which, so a merge just logs its replacements.
//
// The log is a chain of chunks, each starting with the address of the next. It holds batches: the
// address of the batch's end, then a position and its two neighbours (u32 each) for each
// replacement. A 0 in place of a batch ends a merge. The chunks stay for the whole round.
import { spanOf } from "./cells";
import { addHit, appendHits, hits, setList } from "./listing";
import { takeFresh } from "./lists";
import { entries, entryIn, NUMBER } from "./neighbours";
import { END_OF_KEPT } from "./rows";

/** The most replacements in a batch. */
export const BATCH: u32 = 240;
export const LOG_ENTRY: u32 = 12;
const CHUNK: u32 = 1 << 16;

/** A dummy that points to the first chunk, and counts as full. */
const origin = memory.data(4);
let chunk: usize = 0;
let cursor: usize = 0;
let loggedMerges: u32 = 0;
let isLogging = true;

/** The log lives in the lists' memory, so it must be dropped with them. */
export function dropLog(): void {
  store<usize>(origin, 0);
  loggedMerges = 0;
  isLogging = true;
  rewind();
}

/** Until `dropLog`, each batch is written over the last. */
export function stopLogging(): void {
  isLogging = false;
}

function rewind(): void {
  chunk = origin;
  cursor = origin + CHUNK;
}

/** Writing and reading both call this before each batch, and so change chunks at the same places. */
// @inline
function makeRoom(): void {
  if (cursor + 4 + BATCH * LOG_ENTRY > chunk + CHUNK) nextChunk();
}

function nextChunk(): void {
  if (!load<usize>(chunk)) {
    store<usize>(chunk, takeFresh(CHUNK));
    store<usize>(load<usize>(chunk), 0);
  }
  chunk = load<usize>(chunk);
  cursor = chunk + 4;
}

/** Returns where a batch's replacements go. */
// @inline
export function startLogBatch(): usize {
  makeRoom();
  return cursor + 4;
}

// @inline
export function endLogBatch(end: usize): void {
  if (!isLogging) return;
  store<usize>(cursor, end);
  cursor = end;
}

export function endLog(): void {
  makeRoom();
  store<usize>(cursor, 0);
  cursor += 4;
  loggedMerges++;
}

/** Empties the log. For each merge, `keep` has (neighbour, pair number) as f64, then END_OF_KEPT. */
export function listNewPairs(keep: usize): void {
  rewind();
  for (; loggedMerges > 0; loggedMerges--, keep += 8) {
    const first = keep;
    for (; load<f64>(keep) !== END_OF_KEPT; keep += 16) {
      const number = <u32>load<f64>(keep, 8);
      store<u32>(entryIn(entries, <u32>load<f64>(keep)), number, NUMBER);
      // The number may have been another pair's.
      setList(number, 0);
    }
    for (let start = startLogBatch(); load<usize>(cursor); start = startLogBatch()) {
      cursor = load<usize>(cursor);
      if (keep > first) listBatch(start, cursor);
    }
    cursor += 4;
    for (let at = first; at < keep; at += 16) {
      store<u32>(entryIn(entries, <u32>load<f64>(at)), 0, NUMBER);
    }
  }
  rewind();
}

function listBatch(start: usize, end: usize): void {
  const table = entries;
  let hit = hits;
  for (let at = start; at < end; at += LOG_ENTRY) {
    const before = load<u32>(at, 4);
    const number = load<u32>(entryIn(table, before), NUMBER);
    // Token 0 stands in for a neighbour that is not kept, which may be a gap.
    hit = addHit(hit, load<u32>(at) - spanOf((before >> 1) & -(<u32>(number !== 0))), number);
    hit = addHit(hit, load<u32>(at), load<u32>(entryIn(table, load<u32>(at, 8)), NUMBER));
  }
  appendHits(hit);
}
