/** Checks 16 bytes a step. Needs 3 zeros before the text, and writes 32 after it. */
export function isUtf8(text: usize, length: u32): bool {
  // A character that is cut short is noticed at the zero after it.
  memory.fill(text + length, 0, 32);
  let errors = i8x16.splat(0);
  for (let at = text; at <= text + length; at += 16) {
    const bytes = v128.load(at);
    const before = v128.load(at - 1);
    const mustContinue = v128.or(
      atLeast(before, 0xc0),
      v128.or(atLeast(v128.load(at - 2), 0xe0), atLeast(v128.load(at - 3), 0xf0)),
    );
    const misplaced = v128.xor(mustContinue, i8x16.lt_s(bytes, i8x16.splat(-64)));
    const neverUsed = v128.or(atLeast(bytes, 0xf5), is(v128.or(bytes, i8x16.splat(1)), 0xc1));
    // Overlong forms begin with E0 or F0, surrogates with ED, and what is past U+10FFFF with F4.
    const badOfThree = v128.bitselect(is(before, 0xed), is(before, 0xe0), atLeast(bytes, 0xa0));
    const badOfFour = v128.bitselect(is(before, 0xf4), is(before, 0xf0), atLeast(bytes, 0x90));
    errors = v128.or(
      v128.or(errors, misplaced),
      v128.or(neverUsed, v128.or(badOfThree, badOfFour)),
    );
  }
  return !v128.any_true(errors);
}

function atLeast(bytes: v128, least: u32): v128 {
  return i8x16.ge_u(bytes, i8x16.splat(<i8>least));
}

function is(bytes: v128, byte: u32): v128 {
  return i8x16.eq(bytes, i8x16.splat(<i8>byte));
}
