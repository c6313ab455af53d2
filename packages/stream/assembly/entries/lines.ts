// Finds line ends. The host copies text in a block at a time, so the memory never grows.

const BLOCK_BYTES: i32 = 16 * 1024;
const STEP_BYTES: i32 = 64;
const NEWLINE: i8 = 0x0a;

const text = memory.data(BLOCK_BYTES + STEP_BYTES, 16);
const ends = memory.data((BLOCK_BYTES + STEP_BYTES) * 4, 16);

export function blockBytes(): i32 {
  return BLOCK_BYTES;
}

export function textAddress(): usize {
  return text;
}

export function endsAddress(): usize {
  return ends;
}

/** Lists `base` plus the offset after each newline in the block, and returns how many there are. */
export function findLineEnds(length: i32, base: u32): i32 {
  memory.fill(text + length, 0, STEP_BYTES);
  let top = ends;
  for (let at = 0; at < length; at += STEP_BYTES) {
    let bits = newlines(at, 0) | newlines(at, 16) | newlines(at, 32) | newlines(at, 48);
    const after = base + at + 1;
    let slot = top;
    top += <usize>popcnt(bits) * 4;
    // Four at a time, wanted or not: spare stores cost less than a mispredicted branch.
    do {
      bits = storeLowest(slot, after, bits);
      bits = storeLowest(slot + 4, after, bits);
      bits = storeLowest(slot + 8, after, bits);
      bits = storeLowest(slot + 12, after, bits);
      slot += 16;
    } while (bits);
  }
  return <i32>((top - ends) >> 2);
}

function newlines(at: i32, shift: i32): u64 {
  const matches = i8x16.eq(v128.load(text + at + shift), i8x16.splat(NEWLINE));
  return (<u64>i8x16.bitmask(matches)) << (<u64>shift);
}

function storeLowest(slot: usize, after: u32, bits: u64): u64 {
  store<u32>(slot, after + <u32>ctz(bits));
  return bits & (bits - 1);
}
