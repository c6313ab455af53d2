// A fixed number of counters for any number of pairs. Each pair is hashed to a bucket, whose count
// is then at least that of the pair. Saved counts depend on the hash, so it must never change.
import { allocateTouched } from "../heap";
import { writeId } from "../learn/spelling";
import { writeVarint } from "../varint";

/** A bucket's number is spelled like an id of this many bytes. */
const KEY_BYTES: u32 = 3;

/** For each bucket, its count (u32). When fragments are counted, a bit that says it is kept. */
let table: usize = 0;
let buckets: u32 = 0;
let shift: u64 = 0;
let nextBucket: u32 = 0;

export function reserveBuckets(bits: u32, counts: bool): void {
  buckets = 1 << bits;
  shift = 64 - bits;
  table = allocateTouched(counts ? buckets << 2 : (buckets >> 3) + 1);
}

// @inline
function bucketOf(left: u32, right: u32): u32 {
  const product = (((<u64>left) << 22) | right) * 0x9e3779b97f4a7c15;
  return <u32>(((product ^ (product >> 32)) * 0xd6e8feb86659fd93) >> shift);
}

// @inline
export function countPair(left: u32, right: u32, times: u32): void {
  const address = table + (bucketOf(left, right) << 2);
  store<u32>(address, load<u32>(address) + times);
}

export function keepBucket(bucket: u32): void {
  const address = table + (bucket >> 3);
  store<u8>(address, <u32>load<u8>(address) | (1 << (bucket & 7)));
}

/** 1 or 0. */
// @inline
export function isKeptBucket(left: u32, right: u32): u32 {
  const bucket = bucketOf(left, right);
  return (<u32>load<u8>(table + (bucket >> 3)) >> (bucket & 7)) & 1;
}

/** Moves the next counts to a block, and returns its length. At 0, all buckets are empty again. */
export function nextBuckets(block: usize, blockBytes: u32): u32 {
  let out = block;
  let bucket = nextBucket;
  for (; bucket < buckets && out < block + blockBytes; bucket++) {
    const count = load<u32>(table + (bucket << 2));
    if (count === 0) continue;
    store<u32>(table + (bucket << 2), 0);
    out = writeVarint(out, KEY_BYTES);
    writeId(out, bucket, KEY_BYTES);
    out = writeVarint(out + KEY_BYTES, count);
  }
  nextBucket = out === block ? 0 : bucket;
  return out - block;
}
