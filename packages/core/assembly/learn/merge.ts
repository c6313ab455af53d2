// Replaces a pair at each position of its list. Lists are in rising order and are never corrected,
// so each position is checked first.
import { cellAt, gap, groupAt, groupEnd, groupWeight, setCell, setSpan, spanOf } from "./cells";
import { append, BLOCK, FIRST_POSITION, freeBlock, lastBlock } from "./lists";
import { LIST, note } from "./neighbours";

const BATCH: u32 = 240;
const batch = memory.data((BATCH + 16) << 2, 64);

export function mergePair<T>(list: usize, left: u32, right: u32, merged: u32): void {
  const leftSpan = spanOf(left);
  setSpan(merged, leftSpan + spanOf(right));
  if (!list) return;
  const last = lastBlock(list);
  let next = load<usize>(last);
  let batchEnd = batch;
  for (let block: usize = 0; block !== last; ) {
    block = next;
    next = load<usize>(block);
    // Checking with no branch lets the cache misses on the cells overlap.
    for (
      let at = block + FIRST_POSITION, end = block === last ? list : block + BLOCK;
      at < end;
      at += 4
    ) {
      const position = load<u32>(at);
      const wrong = (cellAt<T>(position) ^ left) | (cellAt<T>(position + leftSpan) ^ right);
      store<u32>(batchEnd, position);
      batchEnd += (<u32>(wrong === 0)) << 2;
    }
    freeBlock(block);
    if (block === last || batchEnd >= batch + (BATCH << 2)) {
      replaceBatch<T>(batchEnd, left, merged);
      batchEnd = batch;
    }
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
