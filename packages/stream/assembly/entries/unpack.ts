// Unpacks Snappy and LZ4 blocks. Both are runs of literal bytes and copies of earlier output, and
// in text nearly all are short, so each moves 16 bytes whatever its length. The host leaves that
// much slack after the input and the output.

const STEP: usize = 16;
const DAMAGED: usize = 0;

/** Snappy's elements, after the length that starts a block. Returns the output's end, or 0. */
export function snappy(from: usize, end: usize, start: usize, limit: usize): usize {
  let to = start;
  while (from < end) {
    const tag = <usize>load<u8>(from);
    const next = <usize>load<u32>(from + 1);
    const kind = tag & 3;
    let length = (tag >> 2) + 1;
    if (kind === 0) {
      from++;
      if (length > 60) {
        from += length - 60;
        length = lowBytes(next, length - 60) + 1;
      }
      if (from > end || length - 1 >= min(end - from, limit - to)) return DAMAGED;
      copyForward(to, from, length);
      from += length;
    } else {
      // No branch tells the three kinds of copy apart, as none could be predicted.
      const width = ((<usize>1) << kind) >> 1;
      const distance = lowBytes(next, width) | select<usize>((tag >> 5) << 8, 0, kind === 1);
      length = select<usize>(((tag >> 2) & 7) + 4, length, kind === 1);
      from += width + 1;
      if (distance - 1 >= to - start || length > limit - to) return DAMAGED;
      copyBack(to, distance, length);
    }
    to += length;
  }
  return from === end ? to : DAMAGED;
}

/** An LZ4 block, whose copies may reach back to `start`. Returns the output's end, or 0. */
export function lz4(from: usize, end: usize, start: usize, to: usize, limit: usize): usize {
  while (from < end) {
    const token = <usize>load<u8>(from++);
    let length = token >> 4;
    if (length === 15) {
      do length += load<u8>(from);
      while (load<u8>(from++) === 255 && from < end);
    }
    if (from > end || length > min(end - from, limit - to)) return DAMAGED;
    copyForward(to, from, length);
    from += length;
    to += length;
    if (from === end) return to;

    const distance = <usize>load<u16>(from);
    from += 2;
    length = (token & 15) + 4;
    if (length === 19) {
      do length += load<u8>(from);
      while (load<u8>(from++) === 255 && from < end);
    }
    if (distance - 1 >= to - start || length > limit - to) return DAMAGED;
    copyBack(to, distance, length);
    to += length;
  }
  return DAMAGED;
}

// @inline
function lowBytes(word: usize, count: usize): usize {
  return word & (<usize>0xffffffff >> (32 - 8 * count));
}

// @inline
function copyForward(to: usize, from: usize, length: usize): void {
  v128.store(to, v128.load(from));
  for (let at = STEP; at < length; at += STEP) v128.store(to + at, v128.load(from + at));
}

// @inline
function copyBack(to: usize, distance: usize, length: usize): void {
  const from = to - distance;
  if (distance >= min(length, STEP)) copyForward(to, from, length);
  else for (let at: usize = 0; at < length; at++) store<u8>(to + at, load<u8>(from + at));
}
