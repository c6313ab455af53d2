// Lists the positions of chosen pairs, in one pass over compact cells. The host numbers the pairs,
// and `lists` holds each number's list.
//
// While listing, an index gives a pair's number plus one, or 0. With few tokens, which is when the
// cells are most, it is a matrix. Otherwise it is open-addressed, with slots of the left id, the right
// id and the number (u32 each) and 4 unused bytes, behind a filter of one bit for each hash.
import { allocate } from "../heap";
import { cellAt, cells } from "./cells";
import { append } from "./lists";

const SLOT: u32 = 16;
const NUMBER: u32 = 8;
/** The filter has 2 to this power of bits for each slot. */
const FILTER_BITS: u32 = 5;
const ODD: u64 = 0x9e3779b97f4a7c15;
const BATCH: u32 = 512;
/** A position and its pair's number plus one, for each hit of a batch. */
const hits = memory.data((BATCH + 1) << 3, 64);

let lists: usize = 0;
let listCapacity: u32 = 0;
let index: usize = 0;
let indexBits: u32 = 0;
let filter: usize = 0;
/** The matrix's last row and column are for gaps. 0 if the index is not a matrix. */
let matrixSide: u32 = 0;

function bitsFor(pairs: u32): u32 {
  return 32 - clz(pairs + (pairs >> 1) + 1);
}

export function reserveListing(capacity: u32): void {
  listCapacity = capacity;
  lists = allocate(capacity << 2);
  index = allocate(SLOT << bitsFor(capacity));
  filter = allocate(4 << bitsFor(capacity));
}

export function listOf(number: u32): usize {
  return load<usize>(lists + (number << 2));
}

export function setList(number: u32, list: usize): void {
  store<usize>(lists + (number << 2), list);
}

export function startListing(pairs: u32, tokens: u32): void {
  memory.fill(lists, 0, listCapacity << 2);
  const matrixBytes = <u64>(tokens + 1) * (tokens + 1) * 4;
  matrixSide = matrixBytes <= SLOT << bitsFor(listCapacity) ? tokens + 1 : 0;
  // A sparse index has fewer collisions, each of which is a mispredicted branch.
  indexBits = min(bitsFor(4 * pairs), bitsFor(listCapacity));
  memory.fill(index, 0, matrixSide ? <usize>matrixBytes : SLOT << indexBits);
  if (!matrixSide) memory.fill(filter, 0, 4 << indexBits);
}

// @inline
function pairOf(left: u32, right: u32): u64 {
  return ((<u64>right) << 32) | left;
}

// @inline
function hashOf(pair: u64): u32 {
  return <u32>((pair * ODD) >> (64 - FILTER_BITS - indexBits));
}

/** The pair's slot, or the empty one where it would go. */
// @inline
function slotOf(pair: u64): usize {
  let offset = (hashOf(pair) >> FILTER_BITS) * SLOT;
  while (load<u64>(index + offset) !== pair && load<u32>(index + offset, NUMBER) !== 0) {
    offset = (offset + SLOT) & ((SLOT << indexBits) - 1);
  }
  return index + offset;
}

export function choosePair(number: u32, left: u32, right: u32): void {
  if (matrixSide) {
    store<u32>(index + ((left * matrixSide + right) << 2), number + 1);
    return;
  }
  const pair = pairOf(left, right);
  const slot = slotOf(pair);
  store<u64>(slot, pair);
  store<u32>(slot, number + 1, NUMBER);
  const word = filter + ((hashOf(pair) >> FILTER_BITS) << 2);
  store<u32>(word, load<u32>(word) | (1 << hashOf(pair)));
}

/** Lists the chosen pairs that start in `[start, end)`. */
export function listSome<T>(start: u32, end: u32): void {
  const tails = lists - 4;
  for (let position = start; position < end; position += BATCH) {
    const stop = min(end, position + BATCH);
    const hitsEnd = matrixSide ? findInMatrix<T>(position, stop) : findByHash<T>(position, stop);
    for (let hit = hits; hit < hitsEnd; hit += 8) {
      const tail = tails + (load<u32>(hit, 4) << 2);
      if (tail !== tails) store<usize>(tail, append(load<usize>(tail), load<u32>(hit)));
    }
  }
}

/** Fills `hits`, and returns their end. */
// @inline
function findInMatrix<T>(start: u32, end: u32): usize {
  const matrix = index;
  const rowBytes = matrixSide << 2;
  const last = matrixSide - 1;
  let hitsEnd = hits;
  let row = matrix + min(cellAt<T>(start), last) * rowBytes;
  for (
    let position = start, next = cells + (start + 1) * sizeof<T>();
    position < end;
    position++, next += sizeof<T>()
  ) {
    const right = min(<u32>load<T>(next), last);
    const number = load<u32>(row + (right << 2));
    store<u32>(hitsEnd, position);
    store<u32>(hitsEnd, number, 4);
    hitsEnd += (<u32>(number !== 0)) << 3;
    row = matrix + right * rowBytes;
  }
  return hitsEnd;
}

// @inline
function findByHash<T>(start: u32, end: u32): usize {
  let hitsEnd = hits;
  for (let position = start; position < end; position++) {
    const hash = hashOf(pairOf(cellAt<T>(position), cellAt<T>(position + 1)));
    store<u32>(hitsEnd, position);
    hitsEnd += ((load<u32>(filter + ((hash >> FILTER_BITS) << 2)) >> hash) & 1) << 3;
  }
  for (let hit = hits; hit < hitsEnd; hit += 8) {
    const at = load<u32>(hit);
    store<u32>(hit, load<u32>(slotOf(pairOf(cellAt<T>(at), cellAt<T>(at + 1))), NUMBER), 4);
  }
  return hitsEnd;
}
