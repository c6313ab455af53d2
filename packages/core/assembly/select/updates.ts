// Turns the sections of reports into changes to the pairs' counts.
import { allocate } from "../heap";
import { END_OF_KEPT } from "../learn/rows";
import { keepTouches } from "../touch";
import { entryOf, find, guess, hashOf, homeSlot, PAIR_OCCURRENCES, tableFloor } from "./pairs";
import { PAIR, pairOf, reaches } from "./priority";
import { addPair, listFloor } from "./round";
import { isPairForbidden } from "./rules";
import { neighbourAt, neighbourCount, nextSection, SUM_OCCURRENCES, sumOf } from "./sections";

/** Neighbours whose pairs are fetched together. */
const BATCH: u32 = 256;
/** For each of them: the pair (u64), its hash and then its number (u32), and the address of its sum. */
const lookups = memory.data(BATCH * 16, 64);

/** The lists to keep, as the next request gives them. */
export let kept: usize = 0;
export let keptEnd: usize = 0;

export function reserveUpdates(keptNumbers: u32): void {
  kept = allocate(keptNumbers << 3);
}

export function clearKept(): void {
  keptEnd = kept;
}

/** Adds the pairs of the current section, which holds what follows this token. */
export function addSuccessors(left: u32): void {
  for (let i: u32 = 0; i < neighbourCount; i++) offer(neighbourAt(i), left);
}

/** Moves the counts of the pairs beside a merge, in the next section, to those that take their place. */
export function updateCounts(left: u32, right: u32, merged: u32): void {
  nextSection();
  for (let start: u32 = 0; start < neighbourCount; start += BATCH) {
    subtract(start, min(start + BATCH, neighbourCount), left, right);
  }
  // In `abab`, the pair (ab, a) appears at the first replacement and goes at the second.
  const transient = sumOf((left << 1) | 1);
  v128.store(transient, f64x2.sub(v128.load(transient), v128.load(sumOf(merged << 1))));

  const first = keptEnd;
  let end = first;
  for (let i: u32 = 0; i < neighbourCount; i++) {
    store<u32>(end, neighbourAt(i));
    end += (<u32>(load<f64>(sumOf(neighbourAt(i))) >= load<f64>(tableFloor))) << 4;
  }
  let touched: u32 = 0;
  for (let at = first; at < end; at += 16) {
    touched += load<u32>(homeSlot(hashOf(pairWith(load<u32>(at), merged, merged))));
  }
  keepTouches(touched);
  for (let at = first; at < end; at += 16) {
    const neighbour = load<u32>(at);
    if (!offer(neighbour, merged)) continue;
    store<f64>(keptEnd, <f64>neighbour);
    keptEnd += 16;
  }
  numberKept(first, merged);
}

/** The pair of a neighbour and the token on its side. */
// @inline
function pairWith(neighbour: u32, left: u32, right: u32): u64 {
  const side = neighbour & 1;
  return rotl<u64>(pairOf(neighbour >> 1, left ^ ((left ^ right) & -side)), side << 5);
}

function subtract(start: u32, end: u32, left: u32, right: u32): void {
  let last = lookups;
  for (let i = start; i < end; i++, last += 16) {
    const pair = pairWith(neighbourAt(i), left, right);
    store<u64>(last, pair);
    store<u32>(last, hashOf(pair), 8);
    store<usize>(last, sumOf(neighbourAt(i)), 12);
  }
  let touched: u32 = 0;
  for (let at = lookups; at < last; at += 16) touched += load<u32>(homeSlot(load<u32>(at, 8)));
  for (let at = lookups; at < last; at += 16) store<u32>(at, guess(load<u32>(at, 8)), 8);
  for (let at = lookups; at < last; at += 16) {
    const entry = entryOf(load<u32>(at, 8));
    touched += load<u32>(entry) + load<u32>(entry, PAIR_OCCURRENCES);
  }
  keepTouches(touched);
  for (let at = lookups; at < last; at += 16) {
    let entry = entryOf(load<u32>(at, 8));
    const isWrong = <u32>(load<u32>(at, 8) !== 0) & <u32>(load<u64>(entry, PAIR) !== load<u64>(at));
    if (isWrong) entry = entryOf(find(load<u64>(at)));
    const sum = load<usize>(at, 12);
    store<f64>(entry, load<f64>(entry) - load<f64>(sum));
    const occurrences = load<f64>(entry, PAIR_OCCURRENCES) - load<f64>(sum, SUM_OCCURRENCES);
    store<f64>(entry, occurrences, PAIR_OCCURRENCES);
  }
}

/** Adds a neighbour's pair with a token, if it might be merged. Returns whether it may need lists. */
// @inline
function offer(neighbour: u32, token: u32): bool {
  const count = load<f64>(sumOf(neighbour));
  const pair = pairWith(neighbour, token, token);
  if (!reaches(count, pair, tableFloor) || isPairForbidden(pair)) return false;
  addPair(pair, count, load<f64>(sumOf(neighbour), SUM_OCCURRENCES));
  return reaches(count, pair, listFloor);
}

/** Done last, since a floor that rises within a section takes numbers back. Those get 0. */
function numberKept(first: usize, merged: u32): void {
  for (let at = first; at < keptEnd; at += 16) {
    store<f64>(at, <f64>find(pairWith(<u32>load<f64>(at), merged, merged)), 8);
  }
  store<f64>(keptEnd, END_OF_KEPT);
  keptEnd += 8;
}
