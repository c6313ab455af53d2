// The words, laid out in one array of cells (T is u16 or u32), with a GAP before and after each.
// A token covers `spanOf(id)` cells and has its id in the first and the last, so its neighbours
// are the cells on either side. Compacting makes every token one cell again.
//
// Words with the same count lie together, in a group, so a position's weight is its group's.
import { allocate, reserveUpTo } from "../heap";

/** `groupAt` starts from the first group of the position's page. */
const PAGE_BITS: u32 = 9;

export let cells: usize = 0;
export let cellCount: u32 = 0;
export let groupCount: u32 = 0;
/** For each group: the position where it ends (u32), and its words' count (f64). */
export let groupEnds: usize = 0;
export let groupWeights: usize = 0;

let spans: usize = 0;
let pageGroups: usize = 0;

/** It also fills the inside of a merged token, since it matches no id. */
// @inline
export function gap<T>(): u32 {
  return sizeof<T>() === 2 ? 0xffff : 0xffffffff;
}

// @inline
export function cellAt<T>(position: u32): u32 {
  return <u32>load<T>(cells + position * sizeof<T>());
}

/** A cell's row or column in a matrix of pairs. Gaps get the first, which saves a branch. */
// @inline
export function lineOf<T>(address: usize): u32 {
  return (<u32>load<T>(address) + 1) & gap<T>();
}

// @inline
export function setCell<T>(position: u32, id: u32): void {
  store<T>(cells + position * sizeof<T>(), id);
}

// @inline
export function spanOf(id: u32): u32 {
  return load<u32>(spans + (id << 2));
}

export function setSpan(id: u32, span: u32): void {
  store<u32>(spans + (id << 2), span);
}

export function resetSpans(tokens: u32): void {
  for (let id: u32 = 0; id < tokens; id++) setSpan(id, 1);
}

// @inline
export function groupEnd(group: u32): u32 {
  return load<u32>(groupEnds + (group << 2));
}

// @inline
export function groupWeight(group: u32): f64 {
  return load<f64>(groupWeights + (group << 3));
}

// @inline
export function groupAt(position: u32): u32 {
  let group = load<u32>(pageGroups + ((position >> PAGE_BITS) << 2));
  while (position >= groupEnd(group)) group++;
  return group;
}

export function reserveGroups(groups: u32, vocabSize: u32): void {
  groupCount = groups;
  groupEnds = allocate(groups << 2);
  groupWeights = allocate(groups << 3);
  spans = allocate(vocabSize << 2);
}

/** The last allocation: what follows the cells belongs to the position lists. */
export function reserveCells(count: u32, cellBytes: u32): void {
  pageGroups = allocate(((count >> PAGE_BITS) + 1) << 2);
  cells = allocate(count * cellBytes);
  cellCount = count;
  memory.fill(cells, 0xff, count * cellBytes);
}

let reading: u32 = 0;
let writing: u32 = 0;
let readingGroup: u32 = 0;

export function startCompacting(): void {
  reading = writing = 1;
  readingGroup = 0;
}

/** Compacts about `limit` cells, dropping words of one token. Returns whether any are left. */
export function compactSome<T>(limit: u32): bool {
  // Addresses in locals: the compiler must reload a global after every store.
  const base = cells;
  const spanTable = spans;
  let from = base + reading * sizeof<T>();
  let to = base + writing * sizeof<T>();
  for (const stop = from + limit * sizeof<T>(); readingGroup < groupCount; readingGroup++) {
    for (const end = base + groupEnd(readingGroup) * sizeof<T>(); from < end; from += sizeof<T>()) {
      if (from >= stop) {
        reading = (from - base) / sizeof<T>();
        writing = (to - base) / sizeof<T>();
        return true;
      }
      const start = to;
      for (let id = <u32>load<T>(from); id !== gap<T>(); id = <u32>load<T>(from)) {
        store<T>(to, id);
        to += sizeof<T>();
        from += load<u32>(spanTable + (id << 2)) * sizeof<T>();
      }
      if (to - start < 2 * sizeof<T>()) {
        to = start;
      } else {
        store<T>(to, gap<T>());
        to += sizeof<T>();
      }
    }
    store<u32>(groupEnds + (readingGroup << 2), (to - base) / sizeof<T>());
  }
  cellCount = (to - base) / sizeof<T>();
  indexPages();
  return false;
}

/** The counts of all pairs, summed. */
export function totalPairCount<T>(): f64 {
  let total: f64 = 0;
  for (let position: u32 = 1, group: u32 = 0; group < groupCount; group++) {
    let pairs: u32 = 0;
    while (position < groupEnd(group)) {
      const id = cellAt<T>(position);
      position += id === gap<T>() ? 1 : spanOf(id);
      if (id !== gap<T>() && cellAt<T>(position) !== gap<T>()) pairs++;
    }
    total += <f64>pairs * groupWeight(group);
  }
  return total;
}

export function indexPages(): void {
  for (let position: u32 = 0, group: u32 = 0; position < cellCount; position += 1 << PAGE_BITS) {
    while (group < groupCount && position >= groupEnd(group)) group++;
    store<u32>(pageGroups + ((position >> PAGE_BITS) << 2), group);
  }
}

/** From 16 to 32 bits a cell, in place, for when the ids outgrow 16. */
export function widenCells(): void {
  reserveUpTo(<u64>cells + ((<u64>cellCount) << 2));
  for (let position = cellCount; position-- > 0; ) {
    const id = cellAt<u16>(position);
    setCell<u32>(position, id === gap<u16>() ? gap<u32>() : id);
  }
}
