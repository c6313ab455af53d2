// Lists the positions of chosen pairs, in one pass over compact cells. The host numbers the pairs,
// and `lists` holds each number's list.
//
// While listing, an index gives a pair's number, or 0. With few tokens, which is when the
// cells are most, it is a matrix. Otherwise it is open-addressed, with slots of the left id, the right
// id and the number (u32 each) and 4 unused bytes, behind a filter of one bit for each hash.
import { allocate } from "../heap";
import { keepTouches } from "../touch";
import { cells, lineOf } from "./cells";
import { append, lastBlock } from "./lists";

const SLOT: u32 = 16;
const NUMBER: u32 = 8;
/** The filter has 2 to this power of bits for each slot. */
const FILTER_BITS: u32 = 3;
const ODD: u64 = 0x9e3779b97f4a7c15;
const BATCH: u32 = 512;
/** A position and its pair's number, for each hit of a batch. */
export const hits = memory.data((BATCH + 1) << 3, 64);

let lists: usize = 0;
let listCapacity: u32 = 0;
let index: usize = 0;
let indexBits: u32 = 0;
let filter: usize = 0;
/** 0 if the index is not a matrix. */
let matrixSide: u32 = 0;

function bitsFor(pairs: u32): u32 {
  return max(2, 32 - clz(pairs + (pairs >> 1) + 1));
}

export function reserveListing(capacity: u32): void {
  listCapacity = capacity;
  lists = allocate((capacity + 1) << 2);
  index = allocate(SLOT << bitsFor(capacity));
  filter = allocate(1 << bitsFor(capacity));
}

// @inline
export function listOf(number: u32): usize {
  return load<usize>(lists + (number << 2));
}

export function setList(number: u32, list: usize): void {
  store<usize>(lists + (number << 2), list);
}

export function startListing(pairs: u32, tokens: u32): void {
  memory.fill(lists, 0, (listCapacity + 1) << 2);
  const matrixBytes = <u64>(tokens + 1) * (tokens + 1) * 4;
  matrixSide = matrixBytes <= SLOT << bitsFor(listCapacity) ? tokens + 1 : 0;
  // A sparse index has fewer collisions, each of which is a mispredicted branch.
  indexBits = min(bitsFor(4 * pairs), bitsFor(listCapacity));
  memory.fill(index, 0, matrixSide ? <usize>matrixBytes : SLOT << indexBits);
  if (!matrixSide) memory.fill(filter, 0, 1 << indexBits);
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
    store<u32>(index + (((left + 1) * matrixSide + right + 1) << 2), number);
    return;
  }
  const pair = pairOf(left, right);
  const slot = slotOf(pair);
  store<u64>(slot, pair);
  store<u32>(slot, number, NUMBER);
  const word = filter + ((hashOf(pair) >> 5) << 2);
  store<u32>(word, load<u32>(word) | (1 << hashOf(pair)));
}

/** Lists the chosen pairs that start in `[start, end)`. */
export function listSome<T>(start: u32, end: u32): void {
  for (let position = start; position < end; position += BATCH) {
    const stop = min(end, position + BATCH);
    appendHits(matrixSide ? findInMatrix<T>(position, stop) : findByHash<T>(position, stop));
  }
}

/** Writes a hit, and returns where the next one goes: over this one, if it has no number. */
// @inline
export function addHit(hit: usize, position: u32, number: u32): usize {
  store<u32>(hit, position);
  store<u32>(hit, number, 4);
  return hit + ((<u32>(number !== 0)) << 3);
}

export function appendHits(end: usize): void {
  const tails = lists;
  for (let hit = hits; hit < end; hit += 8) {
    const tail = tails + (load<u32>(hit, 4) << 2);
    store<usize>(tail, append(load<usize>(tail), load<u32>(hit)));
  }
}

/** Fills `hits`, and returns their end. */
// @inline
function findInMatrix<T>(start: u32, end: u32): usize {
  const matrix = index;
  const rowBytes = matrixSide << 2;
  const base = cells;
  let hitsEnd = hits;
  for (let position = start; position < end; position++) {
    const cell = base + position * sizeof<T>();
    const entry = matrix + lineOf<T>(cell) * rowBytes + (lineOf<T>(cell + sizeof<T>()) << 2);
    hitsEnd = addHit(hitsEnd, position, load<u32>(entry));
  }
  return hitsEnd;
}

function findByHash<T>(start: u32, end: u32): usize {
  const base = cells;
  const bits = filter;
  const shift = 64 - FILTER_BITS - indexBits;
  let passedEnd = hits;
  for (let position = start; position < end; position++) {
    const hash = <u32>((pairAt<T>(base, position) * ODD) >> shift);
    store<u32>(passedEnd, position);
    store<u32>(passedEnd, hash >> FILTER_BITS, 4);
    passedEnd += ((load<u32>(bits + ((hash >> 5) << 2)) >> hash) & 1) << 3;
  }
  let touched: u32 = 0;
  for (let hit = hits; hit < passedEnd; hit += 8)
    touched += load<u32>(index + load<u32>(hit, 4) * SLOT);
  let hitsEnd = hits;
  for (let hit = hits; hit < passedEnd; hit += 8) {
    const position = load<u32>(hit);
    hitsEnd = addHit(hitsEnd, position, load<u32>(slotOf(pairAt<T>(base, position)), NUMBER));
  }
  for (let hit = hits; hit < hitsEnd; hit += 8) touched += <u32>listOf(load<u32>(hit, 4));
  for (let hit = hits; hit < hitsEnd; hit += 8) touched += touchList(load<u32>(hit, 4));
  keepTouches(touched);
  return hitsEnd;
}

// @inline
function pairAt<T>(base: usize, position: u32): u64 {
  const cell = base + position * sizeof<T>();
  return pairOf(<u32>load<T>(cell), <u32>load<T>(cell, sizeof<T>()));
}

/** The link in the last block of a list, which is 0 for the empty list. */
// @inline
export function touchList(number: u32): u32 {
  return load<u32>(lastBlock(max<usize>(listOf(number), 1)));
}
