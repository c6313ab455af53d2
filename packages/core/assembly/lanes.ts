// Merges several short words in step. Each merge waits for the table's answer to the last, so a
// word alone spends its time on cache misses; here those of all the words overlap.
//
// A lane holds one word: its ids, a key of rank and position for the pair that starts at each
// position (so the smallest key is the next merge), each pair's result, and a bitmask of the
// positions where a token starts. A query is a pair (u64), its home slot, and its position's address.

import { homeOf, pairOf, probe, rankAt, resultAt } from "./merge-table";
import { lowestLane, lowestOfLine, NO_RANK } from "./rank-tree";
import { keepTouches } from "./touch";

export const LANES: u32 = 32;
export const LANE_IDS: u32 = 32;

const POSITION_BITS: u32 = 5;
const KEYS: usize = LANE_IDS * 4;
const RESULTS: usize = LANE_IDS * 8;
const LIVE: usize = LANE_IDS * 12;
/** An odd multiple of 128: an address tells its position, and lanes spread over the cache's sets. */
const LANE_BYTES: usize = 640;

const LANE_MEMORY = memory.data(LANES * <u32>LANE_BYTES + 128, 16);
const QUERIES = memory.data(LANES * LANE_IDS * 16, 16);
const ACTIVE = memory.data(LANES * 4, 4);

let queriesEnd: usize = QUERIES;

/** Where a lane's ids go in, and come out. */
export function laneAt(index: u32): usize {
  return ((LANE_MEMORY + 127) & ~127) + <usize>index * LANE_BYTES;
}

/** Starts on the 1 to LANE_IDS ids that are in a lane. */
export function openLane(lane: usize, length: u32): void {
  for (let i: usize = 0; i < KEYS; i += 16) v128.store(lane + i, i32x4.splat(NO_RANK), KEYS);
  store<u32>(lane, u32.MAX_VALUE >> (32 - length), LIVE);
  let query = queriesEnd;
  for (let at = lane, last = lane + ((length - 1) << 2); at < last; at += 4, query += 16) {
    inline.always(ask(query, load<u32>(at), load<u32>(at, 4), at));
  }
  queriesEnd = query;
}

/** Merges the first `count` lanes, which are open, to the end. */
export function runLanes(count: u32): void {
  for (let i: u32 = 0; i < count; i++) store<usize>(i << 2, laneAt(i), ACTIVE);
  while (count > 0) {
    answerQueries();
    count = stepLanes(count);
  }
}

/** Moves a lane's remaining ids to `ids`, which may be the lane, and returns their number. */
export function closeLane(lane: usize, ids: usize): u32 {
  let count: u32 = 0;
  for (let live = load<u32>(lane, LIVE); live; live &= live - 1) {
    store<u32>(ids + (count++ << 2), load<u32>(lane + (ctz(live) << 2)));
  }
  return count;
}

function ask(query: usize, left: u32, right: u32, at: usize): void {
  const pair = inline.always(pairOf(left, right));
  store<u64>(query, pair);
  store<usize>(query, inline.always(homeOf(pair)), 8);
  store<usize>(query, at, 12);
}

function answerQueries(): void {
  const end = queriesEnd;
  let touched: u32 = 0;
  for (let query = QUERIES; query < end; query += 16) touched |= load<u32>(load<usize>(query, 8));
  keepTouches(touched);
  for (let query = QUERIES; query < end; query += 16) {
    const slot = inline.always(probe(load<usize>(query, 8), load<u64>(query)));
    const at = load<usize>(query, 12);
    store<u32>(at, (rankAt(slot) << POSITION_BITS) | ((<u32>at >> 2) & (LANE_IDS - 1)), KEYS);
    store<u32>(at, resultAt(slot), RESULTS);
  }
}

/** Makes one merge in each active lane, and returns how many had one to make. */
function stepLanes(count: u32): u32 {
  let query = QUERIES;
  let active: u32 = 0;
  for (let i: u32 = 0; i < count; i++) {
    const lane = load<usize>(i << 2, ACTIVE);
    const low = inline.always(lowestOfLine(lane + KEYS));
    const key = inline.always(
      lowestLane(i32x4.min_u(low, inline.always(lowestOfLine(lane + KEYS + 64)))),
    );
    if (key >= NO_RANK << POSITION_BITS) continue;
    store<usize>(active++ << 2, lane, ACTIVE);

    const position = key & (LANE_IDS - 1);
    const at = lane + (position << 2);
    const id = load<u32>(at, RESULTS);
    const live = load<u32>(lane, LIVE);
    const before = live & ((1 << position) - 1);
    let after = live & ((<u32>-2) << position);
    const absorbed = ctz(after);
    after &= after - 1;
    store<u32>(lane, live ^ (1 << absorbed), LIVE);
    store<u32>(lane + (absorbed << 2), NO_RANK, KEYS);
    store<u32>(at, NO_RANK, KEYS);
    store<u32>(at, id);

    // A query about a neighbour that is not there is written too, and then overwritten.
    inline.always(ask(query, id, load<u32>(lane + (ctz(after) << 2)), at));
    query += usize(after !== 0) << 4;
    const previous = lane + ((31 - clz(before | 1)) << 2);
    inline.always(ask(query, load<u32>(previous), id, previous));
    query += usize(before !== 0) << 4;
  }
  queriesEnd = query;
  return active;
}
