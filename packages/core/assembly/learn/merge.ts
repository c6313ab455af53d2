// Replaces a pair at each position of its list. Lists are in rising order and are never corrected,
// so each position is checked first.
import { cellAt, gap, groupAt, groupEnd, groupWeight, setCell, setSpan, spanOf } from "./cells";
import { append, BLOCK, FIRST_POSITION, freeBlocks, lastBlock } from "./lists";
import { LIST, note } from "./neighbours";

const BATCH_BLOCKS: u32 = 16;
const batch = memory.data(BATCH_BLOCKS * BLOCK, 64);

export function mergePair<T>(list: usize, left: u32, right: u32, merged: u32): void {
  const leftSpan = spanOf(left);
  setSpan(merged, leftSpan + spanOf(right));
  if (!list) return;
  const last = lastBlock(list);
  for (let block: usize = 0, next = load<usize>(last); block !== last; ) {
    // Cache misses overlap only while no branch and no store's address depends on what is loaded.
    // So this loop just blanks the stale positions, and the next one closes the holes.
    const first = next;
    let blocks: u32 = 0;
    let checkedEnd = batch;
    for (; blocks < BATCH_BLOCKS && block !== last; blocks++) {
      block = next;
      next = load<usize>(block);
      let bytes = BLOCK;
      if (block === last) bytes = list - last;
      for (let offset = FIRST_POSITION; offset < bytes; offset += 4, checkedEnd += 4) {
        const position = load<u32>(block + offset);
        const wrong = (cellAt<T>(position) ^ left) | (cellAt<T>(position + leftSpan) ^ right);
        store<u32>(checkedEnd, position & -(<u32>(wrong === 0)));
      }
    }
    freeBlocks(first, block, blocks);
    let batchEnd = batch;
    for (let at = batch; at < checkedEnd; at += 4) {
      const position = load<u32>(at);
      store<u32>(batchEnd, position);
      batchEnd += (<u32>(position !== 0)) << 2;
    }
    replaceBatch<T>(batchEnd, left, merged);
  }
}

function replaceBatch<T>(batchEnd: usize, left: u32, merged: u32): void {
  const leftSpan = spanOf(left);
  const span = spanOf(merged);
  let weight: f64 = 0;
  let weightEnd: u32 = 0;
  for (let at = batch; at < batchEnd; at += 4) {
    const position = load<u32>(at);
    // In `aaa`, the first replacement takes the second occurrence's left half.
    if (cellAt<T>(position) !== left) continue;
    if (position >= weightEnd) {
      const group = groupAt(position);
      weight = groupWeight(group);
      weightEnd = groupEnd(group);
    }
    const before = cellAt<T>(position - 1);
    const after = cellAt<T>(position + span);
    setCell<T>(position + leftSpan, gap<T>());
    setCell<T>(position, merged);
    setCell<T>(position + span - 1, merged);
    if (before !== gap<T>()) noteBirth(before << 1, weight, position - spanOf(before));
    if (after !== gap<T>()) noteBirth((after << 1) | 1, weight, position);
  }
}

// @inline
function noteBirth(neighbour: u32, weight: f64, position: u32): void {
  const entry = note(neighbour, weight, 1);
  store<usize>(entry, append(load<usize>(entry, LIST), position), LIST);
}
