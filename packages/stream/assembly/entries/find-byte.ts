// Finds every occurrence of a byte. The host copies text in by the block, so memory never grows.

const BLOCK_BYTES: i32 = 16 * 1024;
const STEP_BYTES: i32 = 64;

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

/** Lists `base` plus the offset after each `byte` in the block, and returns how many there are. */
export function findByte(byte: i32, length: i32, base: u32): i32 {
  memory.fill(text + length, <u8>~byte, STEP_BYTES);
  const wanted = i8x16.splat(<i8>byte);
  let top = ends;
  for (let at = 0; at < length; at += STEP_BYTES) {
    let bits = matchesAt(at, wanted) | (matchesAt(at + 16, wanted) << 16);
    bits |= (matchesAt(at + 32, wanted) << 32) | (matchesAt(at + 48, wanted) << 48);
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

function matchesAt(at: i32, wanted: v128): u64 {
  return <u64>i8x16.bitmask(i8x16.eq(v128.load(text + at), wanted));
}

function storeLowest(slot: usize, after: u32, bits: u64): u64 {
  store<u32>(slot, after + <u32>ctz(bits));
  return bits & (bits - 1);
}
