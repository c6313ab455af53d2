// Applies merges to one word: the pair of lowest rank first, and of those the leftmost.

import { allocate } from "./heap";
import { closeLane, LANE_IDS, laneAt, openLane, runLanes } from "./lanes";
import { rankAt, resultAt, slotOf } from "./merge-table";
import { buildTree, leaves, leftmostLowest, NO_RANK, reserveTree, setLeaf } from "./rank-tree";

export { addMerge, reserveMerges, setMerge } from "./merge-table";

/** Merges the `length` u32 ids at `ids` in place and returns how many are left. */
export function applyMerges(ids: usize, length: u32): u32 {
  if (length < 2) return length;
  if (length > LANE_IDS) return mergeLong(ids, length);
  const lane = laneAt(0);
  for (let i: u32 = 0; i < length; i++) store<u32>(lane + (i << 2), load<u32>(ids + (i << 2)));
  openLane(lane, length);
  runLanes(1);
  return closeLane(lane, ids);
}

// A long word keeps its ranks in a tree, and each token's span in its first and last position.

let longCapacity: u32 = 0;
let spans: usize = 0;
let longResults: usize = 0;

/** Allocates now all that words of up to `length` ids need, about 12 bytes an id. */
export function reserveWord(length: u32): void {
  if (length <= longCapacity || length <= LANE_IDS) return;
  longCapacity = max(length, longCapacity * 2);
  spans = allocate(longCapacity << 2);
  longResults = allocate(longCapacity << 2);
  reserveTree(longCapacity);
}

/** Looks a pair up, notes its result at `position`, and returns its rank or NO_RANK. */
function rankPair(left: u32, right: u32, position: u32): u32 {
  const slot = inline.always(slotOf(left, right));
  store<u32>(longResults + (position << 2), resultAt(slot));
  return rankAt(slot);
}

/** As `applyMerges`, for more than LANE_IDS ids. Leaves the lanes alone. */
export function mergeLong(ids: usize, length: u32): u32 {
  reserveWord(length);
  for (let i: u32 = 0; i < length; i++) {
    const at = ids + (i << 2);
    const rank = i + 1 < length ? rankPair(load<u32>(at), load<u32>(at, 4), i) : NO_RANK;
    store<u32>(leaves + (i << 2), rank);
    store<u32>(spans + (i << 2), 1);
  }
  buildTree(length);
  for (let found = leftmostLowest(); found >= 0; found = leftmostLowest()) {
    const position = <u32>found;
    const id = load<u32>(longResults + (position << 2));
    const absorbed = position + load<u32>(spans + (position << 2));
    const next = absorbed + load<u32>(spans + (absorbed << 2));
    store<u32>(ids + (position << 2), id);
    store<u32>(spans + (position << 2), next - position);
    store<u32>(spans + ((next - 1) << 2), next - position);
    if (position > 0) {
      const previous = position - load<u32>(spans + ((position - 1) << 2));
      setLeaf(previous, rankPair(load<u32>(ids + (previous << 2)), id, previous));
    }
    setLeaf(absorbed, NO_RANK);
    if (next === length) setLeaf(position, NO_RANK);
    else setLeaf(position, rankPair(id, load<u32>(ids + (next << 2)), position));
  }
  let kept: u32 = 0;
  for (let i: u32 = 0; i < length; i += load<u32>(spans + (i << 2))) {
    store<u32>(ids + (kept++ << 2), load<u32>(ids + (i << 2)));
  }
  return kept;
}
