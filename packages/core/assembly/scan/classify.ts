// Turns text into masks. A window's 64 bytes get sixteen 64-bit planes, with one bit a byte: plane
// N for the character class N, where every byte of a character has its class, and then these.
import { BLANK, CASELESS, classAt, LOWER, NEWLINE, NUMBER, text, UPPER, WINDOW } from "./text";

export const CONTINUATION: u32 = 8;
export const SPACE: u32 = 9;
export const APOSTROPHE: u32 = 10;
export const SLASH: u32 = 11;
const NOT_ASCII: u32 = 12;

const PLANES_BYTES: u32 = 128;
/** Windows classified at a time; their planes stay in the first-level cache. */
const STRIPE: u32 = 32;
const stripe = memory.data(STRIPE * PLANES_BYTES, 64);

const splats = memory.data(256 << 4, 16);
for (let byte = 0; byte < 256; byte++) memory.fill(splats + (byte << 4), <u8>byte, 16);

/** The class of the last wide character, whose final bytes may open the next window. */
let lastClass: u32 = 0;

/** The planes of a window. Windows must be asked for in order, from 0. */
// @inline
export function planesOf(window: u32, windows: u32): usize {
  if (window % STRIPE === 0) classifyStripe(text + window * WINDOW, min(STRIPE, windows - window));
  return stripe + (window % STRIPE) * PLANES_BYTES;
}

// @inline
export function plane(planes: usize, index: u32): u64 {
  return load<u64>(planes + (index << 3));
}

function classifyStripe(address: usize, windows: u32): void {
  for (let i: u32 = 0; i < windows; i++) {
    const planes = stripe + i * PLANES_BYTES;
    const bytes = address + i * WINDOW;
    classifyAscii(v128.load(bytes), planes);
    classifyAscii(v128.load(bytes, 16), planes + 2);
    classifyAscii(v128.load(bytes, 32), planes + 4);
    classifyAscii(v128.load(bytes, 48), planes + 6);
  }
  for (let i: u32 = 0; i < windows; i++) {
    const planes = stripe + i * PLANES_BYTES;
    // Caseless letters and marks, two planes in a row, have no ASCII members.
    v128.store(planes, i64x2.splat(0), CASELESS << 3);
    if (plane(planes, NOT_ASCII)) classifyWide(address + i * WINDOW, planes);
  }
}

/** Writes 16 bits of each plane. */
// @inline
function classifyAscii(bytes: v128, planes: usize): void {
  const newline = v128.or(equals(bytes, 0x0a), equals(bytes, 0x0d));
  const space = equals(bytes, 0x20);
  const blank = v128.or(space, v128.andnot(within(bytes, 0x09, 5), newline));
  store<u16>(planes, i8x16.bitmask(within(bytes, 0x41, 26)), UPPER << 3);
  store<u16>(planes, i8x16.bitmask(within(bytes, 0x61, 26)), LOWER << 3);
  store<u16>(planes, i8x16.bitmask(within(bytes, 0x30, 10)), NUMBER << 3);
  store<u16>(planes, i8x16.bitmask(blank), BLANK << 3);
  store<u16>(planes, i8x16.bitmask(newline), NEWLINE << 3);
  store<u16>(planes, i8x16.bitmask(space), SPACE << 3);
  store<u16>(planes, i8x16.bitmask(equals(bytes, 0x27)), APOSTROPHE << 3);
  store<u16>(planes, i8x16.bitmask(equals(bytes, 0x2f)), SLASH << 3);
  store<u16>(planes, i8x16.bitmask(i8x16.lt_s(bytes, splat(-64))), CONTINUATION << 3);
  store<u16>(planes, i8x16.bitmask(bytes), NOT_ASCII << 3);
}

/** V8 builds a constant vector anew at each use, in five instructions. A load takes one. */
// @inline
export function splat(byte: i32): v128 {
  return v128.load(splats + ((byte & 0xff) << 4));
}

// @inline
export function equals(bytes: v128, value: i32): v128 {
  return i8x16.eq(bytes, splat(value));
}

/** Slides the range to the bottom of the signed bytes, where one comparison tests both ends. */
// @inline
function within(bytes: v128, first: i32, count: i32): v128 {
  const slid = i8x16.add(bytes, splat(128 - first));
  return i8x16.lt_s(slid, splat(count - 128));
}

/** Adds the window's characters beyond ASCII to the planes of their classes. */
function classifyWide(address: usize, planes: usize): void {
  const continuation = plane(planes, CONTINUATION);
  let charClass = lastClass;
  addToPlane(planes, charClass, continuation & ~(continuation + 1));
  for (let leads = plane(planes, NOT_ASCII) & ~continuation; leads; leads &= leads - 1) {
    const lead = leads & -leads;
    charClass = classAt(address + <usize>ctz(leads));
    // The carry runs through this character's continuation bytes and clears them.
    addToPlane(planes, charClass, lead | (continuation & ~(continuation + (lead << 1))));
  }
  lastClass = charClass;
}

// @inline
function addToPlane(planes: usize, index: u32, bits: u64): void {
  store<u64>(planes + (index << 3), plane(planes, index) | bits);
}
