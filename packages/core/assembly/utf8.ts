export function isContinuation(address: usize): bool {
  return load<i8>(address) < -64;
}

/** The character that starts here, which must be valid. Reads four bytes. */
// @inline
export function codePointAt(address: usize): u32 {
  const bytes = load<u32>(address);
  const lead = bytes & 0xff;
  if (lead < 0x80) return lead;
  let point = ((lead & 0x1f) << 6) | ((bytes >> 8) & 0x3f);
  if (lead >= 0xe0) point = (point << 6) | ((bytes >> 16) & 0x3f);
  if (lead >= 0xf0) point = ((point << 6) | ((bytes >> 24) & 0x3f)) & 0x1fffff;
  return point;
}
