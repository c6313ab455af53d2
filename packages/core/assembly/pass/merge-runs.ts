// Applies merges to many words at once. Few neighbours can ever be joined by them, so only the short
// runs of those that can are merged, each by itself.
import { mergeLong } from "../bpe";
import { closeLane, LANE_IDS, LANES, laneAt, openLane, runLanes } from "../lanes";
import { rankAt, resultAt, slotOf } from "../merge-table";
import { NO_RANK } from "../rank-tree";
import { findRuns } from "./pair-filter";

/** Where a token was, until the ids close up. */
const GONE: u32 = 0xfffffffd;

/** For each lane, the address of its run's bounds. */
const laneRuns = memory.data(LANES << 2);

/** `joins` is a filter of the neighbours that some merge joins. Returns the new end of the ids. */
export function mergeRuns(joins: usize, ids: usize, end: usize, bounds: usize): usize {
  const boundsEnd = findRuns(joins, ids, end, bounds);
  let lanes: u32 = 0;
  for (let run = bounds; run < boundsEnd; run += 8) {
    const first = load<usize>(run);
    const length = ((load<usize>(run, 4) - first) >> 2) + 1;
    if (length === 2) {
      mergePair(first);
    } else if (length > LANE_IDS) {
      clearRest(run, mergeLong(first, length));
    } else {
      const lane = laneAt(lanes);
      for (let i: u32 = 0; i < length << 2; i += 16) v128.store(lane + i, v128.load(first + i));
      openLane(lane, length);
      store<usize>(laneRuns + (lanes++ << 2), run);
      if (lanes === LANES) lanes = finishLanes(lanes);
    }
  }
  finishLanes(lanes);

  let to = ids;
  for (let at = ids; at < end; at += 4) {
    const id = load<u32>(at);
    store<u32>(to, id);
    to += usize(id !== GONE) << 2;
  }
  return to;
}

// @inline
function mergePair(at: usize): void {
  const slot = inline.always(slotOf(load<u32>(at), load<u32>(at, 4)));
  if (rankAt(slot) === NO_RANK) return;
  store<u32>(at, resultAt(slot));
  store<u32>(at, GONE, 4);
}

function finishLanes(lanes: u32): u32 {
  runLanes(lanes);
  for (let lane: u32 = 0; lane < lanes; lane++) {
    const run = load<usize>(laneRuns + (lane << 2));
    clearRest(run, inline.always(closeLane(laneAt(lane), load<usize>(run))));
  }
  return 0;
}

// @inline
function clearRest(run: usize, kept: u32): void {
  const last = load<usize>(run, 4);
  for (let at = load<usize>(run) + (kept << 2); at <= last; at += 4) store<u32>(at, GONE);
}
