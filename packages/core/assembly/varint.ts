// Seven bits a byte, low bits first; a set top bit means that more follow.

/** Returns the address after the number. */
// @inline
export function writeVarint(address: usize, value: u64): usize {
  for (; value >= 0x80; value >>= 7) store<u8>(address++, value | 0x80);
  store<u8>(address, value);
  return address + 1;
}

// @inline
export function readVarint(address: usize): u64 {
  let value = <u64>load<u8>(address) & 0x7f;
  for (let shift: u64 = 7; load<i8>(address) < 0; shift += 7)
    value |= (<u64>load<u8>(++address) & 0x7f) << shift;
  return value;
}

// @inline
export function skipVarint(address: usize): usize {
  while (load<i8>(address) < 0) address++;
  return address + 1;
}
