// Adds pairs or fragments, spelled in ids, to the table of counts. They wait in a queue, so that
// the cache misses of many overlap.
//
// A queued key has its address and length (u32 each), its weight (u64), and its slot's first 12
// bytes, followed by the address of its home slot.
import {
  addLong,
  addShort,
  addWeight,
  COUNT,
  homeSlot,
  longHash,
  reserveSlots,
  SHORT_BYTES,
  shortHash,
} from "../count/table";
import { keepTouches } from "../touch";

const KEY: u32 = 32;
const LENGTH: u32 = 4;
const WEIGHT: u32 = 8;
const HEAD: u32 = 16;
const REST: u32 = 24;
const HOME: u32 = 28;
export const QUEUE_KEYS: u32 = 256;

const queue = memory.data(QUEUE_KEYS * KEY, 64);
/** A load that starts `n` bytes before its middle pads a key of `n` bytes. */
const paddings = memory.data<i64>([0, 0, -1, -1]);
let queueEnd: usize = queue;

/** The key's bytes must stay until `flushKeys`. */
// @inline
export function addKey(address: usize, length: u32, weight: u64): void {
  const key = queueEnd;
  store<usize>(key, address);
  store<u32>(key, length, LENGTH);
  store<u64>(key, weight, WEIGHT);
  queueEnd = key + KEY;
  if (key === queue + (QUEUE_KEYS - 1) * KEY) flushKeys();
}

export function flushKeys(): void {
  const end = queueEnd;
  reserveSlots(QUEUE_KEYS);
  for (let key = queue; key < end; key += KEY) {
    const address = load<usize>(key);
    const length = load<u32>(key, LENGTH);
    if (length > SHORT_BYTES) {
      store<u64>(key, longHash(address, length), HEAD);
      store<usize>(key, homeSlot(load<u64>(key, HEAD)), HOME);
    } else {
      const padded = v128.or(v128.load(address), v128.load(paddings + 16 - length));
      const hash = shortHash(i64x2.extract_lane(padded, 0), i32x4.extract_lane(padded, 2));
      v128.store(key, padded, HEAD);
      store<usize>(key, homeSlot(hash), HOME);
    }
  }
  let touched: u32 = 0;
  for (let key = queue; key < end; key += KEY) touched += load<u32>(load<usize>(key, HOME), COUNT);
  keepTouches(touched);
  for (let key = queue; key < end; key += KEY) {
    const head = load<u64>(key, HEAD);
    const length = load<u32>(key, LENGTH);
    const slot =
      length > SHORT_BYTES
        ? addLong(head, load<usize>(key), length)
        : addShort(load<usize>(key, HOME), head, load<u32>(key, REST), 1);
    addWeight(slot, load<u64>(key, WEIGHT) - 1);
  }
  queueEnd = queue;
}
