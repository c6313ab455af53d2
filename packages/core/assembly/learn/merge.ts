// Replaces a pair at each position of its list. Lists are in rising order and are never corrected,
// so each position is checked first.
//
// The loops keep addresses in locals, since the compiler must reload a global after every store.
import { keepTouches } from "../touch";
import { cellCount, cells, gap, groupAt, groupEnd, groupWeight, setSpan, spanOf } from "./cells";
import { listOf } from "./listing";
import { hasBlocks, openList, POSITIONS_PER_BLOCK, takeBlock } from "./lists";
import { BATCH, endLog, endLogBatch, LOG_ENTRY, startLogBatch } from "./merge-log";
import { entries, entryIn, foundEnd, noteAt, setFoundEnd } from "./neighbours";

/** Up to this many tokens, the neighbours' entries stay in the cache. */
const CACHED_TOKENS: u32 = 4096;

const batch = memory.data(BATCH << 2, 64);

/** The pair number 0 has no list, so every position is tried. The cells must then be compact. */
export function mergePair<T>(number: u32, left: u32, right: u32, merged: u32): void {
  const span = spanOf(left) + spanOf(right);
  setSpan(merged, span);
  for (let start: u32 = 1; number === 0 && start < cellCount; start += BATCH) {
    replaceBatch<T>(dropStale<T>(fillRange(start), left, right), left, merged);
  }
  for (openList(listOf(number)); hasBlocks(); ) {
    const end = dropStale<T>(fillBatch<T>(span), left, right);
    if (merged > CACHED_TOKENS) touchNeighbours<T>(end, span);
    replaceBatch<T>(end, left, merged);
  }
  endLog();
}

/** Fills the batch with consecutive positions, and returns its end. */
function fillRange(start: u32): usize {
  const count = min(BATCH, cellCount - start);
  for (let i: u32 = 0; i < count; i++) store<u32>(batch + (i << 2), start + i);
  return batch + (count << 2);
}

/** Touches the cells of each block while the next block is on its way. Returns the batch's end. */
function fillBatch<T>(span: u32): usize {
  const before = cells - sizeof<T>();
  const after = cells + span * sizeof<T>();
  let touched: u32 = 0;
  let at = batch;
  while (hasBlocks() && at <= batch + ((BATCH - POSITIONS_PER_BLOCK) << 2)) {
    for (const end = takeBlock(at); at < end; at += 4) {
      const offset = load<u32>(at) * sizeof<T>();
      touched += <u32>load<T>(before + offset) + <u32>load<T>(after + offset);
    }
  }
  keepTouches(touched);
  return at;
}

/** Returns the batch's new end. */
function dropStale<T>(end: usize, left: u32, right: u32): usize {
  const lefts = cells;
  const rights = cells + spanOf(left) * sizeof<T>();
  let kept = batch;
  for (let at = batch; at < end; at += 4) {
    const position = load<u32>(at);
    const offset = position * sizeof<T>();
    const wrong = (<u32>load<T>(lefts + offset) ^ left) | (<u32>load<T>(rights + offset) ^ right);
    store<u32>(kept, position);
    kept += (<u32>(wrong === 0)) << 2;
  }
  return kept;
}

function touchNeighbours<T>(end: usize, span: u32): void {
  let touched: u32 = 0;
  for (let at = batch; at < end; at += 4) {
    const cell = cells + load<u32>(at) * sizeof<T>();
    touched += load<u32>(entryIn(entries, (<u32>load<T>(cell - sizeof<T>())) << 1));
    touched += load<u32>(entryIn(entries, (<u32>load<T>(cell + span * sizeof<T>())) << 1));
  }
  keepTouches(touched);
}

function replaceBatch<T>(end: usize, left: u32, merged: u32): void {
  const base = cells;
  const table = entries;
  const leftBytes = spanOf(left) * sizeof<T>();
  const bytes = spanOf(merged) * sizeof<T>();
  let found = foundEnd;
  let logged = startLogBatch();
  let weight: f64 = 0;
  let weightEnd: u32 = 0;
  for (let at = batch; at < end; at += 4) {
    const position = load<u32>(at);
    const cell = base + position * sizeof<T>();
    // In `aaa`, the first replacement takes the second occurrence's left half.
    if (<u32>load<T>(cell) !== left) continue;
    if (position >= weightEnd) {
      const group = groupAt(position);
      weight = groupWeight(group);
      weightEnd = groupEnd(group);
    }
    const before = (<u32>load<T>(cell - sizeof<T>())) << 1;
    const after = ((<u32>load<T>(cell + bytes)) << 1) | 1;
    store<T>(cell + leftBytes, gap<T>());
    store<T>(cell, merged);
    store<T>(cell + bytes - sizeof<T>(), merged);
    found = noteAt(entryIn(table, before), before, weight, 1, found);
    found = noteAt(entryIn(table, after), after, weight, 1, found);
    store<u32>(logged, position);
    store<u32>(logged, before, 4);
    store<u32>(logged, after, 8);
    logged += LOG_ENTRY;
  }
  setFoundEnd(found);
  endLogBatch(logged);
}
