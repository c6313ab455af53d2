// Copies the texts out of each line of JSON, unescaped and joined. It vouches only for what it is
// sure of, and stops at any other line, which the host parses. UTF-8 is checked by the host.
//
// A field is a run of steps, each the length and then the address of a key. In place of a length,
// EACH_STEP enters a list and LAST_STEP ends the field. A line is parsed once for each field.
//
// The text ends with a newline, at which every loop stops. Up to 16 bytes beyond it may be read,
// and as many beyond the output may be written. Functions return the address after what they
// parsed, or DECLINED.

const MAX_RECORDS: i32 = 4096;
const MAX_DEPTH: i32 = 64;
const DECLINED: usize = 0;
const STEP_BYTES: usize = 8;
const EACH_STEP: i32 = -1;
const LAST_STEP: i32 = -2;
/** The step of a value that does not lead to a text. */
const OFF_PATH: usize = 0;

const QUOTE: u32 = 0x22;
const BACKSLASH: u32 = 0x5c;
const COMMA: u32 = 0x2c;
const OPEN_BRACE: u32 = 0x7b;
const CLOSE_BRACE: u32 = 0x7d;
const OPEN_BRACKET: u32 = 0x5b;
const CLOSE_BRACKET: u32 = 0x5d;
const COLON: u32 = 0x3a;
const MINUS: u32 = 0x2d;
const PLUS: u32 = 0x2b;
const POINT: u32 = 0x2e;
const NEWLINE: u32 = 0x0a;
// Four letters, as one load reads them.
const NULL: u32 = 0x6c6c756e;
const TRUE: u32 = 0x65757274;
const ALSE: u32 = 0x65736c61;
const NAN: u32 = 0x4e614e;
const INFI: u32 = 0x69666e49;
const NITY: u32 = 0x7974696e;

/** For each record: where its text ends in the output, then where its line starts. */
const records = memory.data(MAX_RECORDS * 8, 16);

let steps: usize = 0;
let stepsEnd: usize = 0;
let separator: usize = 0;
let separatorBytes: usize = 0;
let textStart: usize = 0;
let textEnd: usize = 0;
let sawEscape = false;
let stop: usize = 0;

export function heapAddress(): usize {
  return (__heap_base + 15) & ~15;
}

export function recordsAddress(): usize {
  return records;
}

export function stoppedAt(): usize {
  return stop;
}

export function setFields(first: usize, end: usize, between: usize, betweenBytes: usize): void {
  steps = first;
  stepsEnd = end;
  separator = between;
  separatorBytes = betweenBytes;
}

/** Lists the records from `start` on, and returns their number. Missing text is empty. */
export function extract(start: usize, end: usize, output: usize): i32 {
  let line = start;
  let count = 0;
  textEnd = output;
  while (line < end && count < MAX_RECORDS) {
    let at = afterSpace(line);
    if (byteAt(at) !== NEWLINE) {
      if (byteAt(at) !== OPEN_BRACE) break;
      at = afterRecord(at);
      if (at === DECLINED) break;
      at = afterSpace(at);
      if (byteAt(at) !== NEWLINE) break;
      store<u32>(records + count * 8, textEnd - output);
      store<u32>(records + count * 8, line - start, 4);
      count++;
    }
    line = at + 1;
  }
  stop = line;
  return count;
}

function afterRecord(start: usize): usize {
  textStart = textEnd;
  let end = DECLINED;
  for (let step = steps; step < stepsEnd; step += STEP_BYTES) {
    end = afterObject(start, step, 0);
    if (end === DECLINED) break;
    while (load<i32>(step) !== LAST_STEP) step += STEP_BYTES;
  }
  return end;
}

/** `step` has the key to look for. */
function afterObject(start: usize, step: usize, depth: i32): usize {
  const textBefore = textEnd;
  let at = afterSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACE) return at + 1;
  while (byteAt(at) === QUOTE) {
    const key = at + 1;
    sawEscape = false;
    at = afterString(key);
    if (at === DECLINED || (sawEscape && step !== OFF_PATH)) break;
    const isOnPath = step !== OFF_PATH && isKey(step, key, at - 1 - key);
    at = afterSpace(at);
    if (byteAt(at) !== COLON) break;
    at = afterSpace(at + 1);
    // Of two equal keys, the last one counts.
    if (isOnPath) textEnd = textBefore;
    at = isOnPath ? afterStep(at, step + STEP_BYTES, depth + 1) : afterValue(at, depth + 1);
    if (at === DECLINED) break;
    at = afterSpace(at);
    if (byteAt(at) === CLOSE_BRACE) return at + 1;
    if (byteAt(at) !== COMMA) break;
    at = afterSpace(at + 1);
  }
  return DECLINED;
}

/** `step` is that of each element. */
function afterArray(start: usize, step: usize, depth: i32): usize {
  let at = afterSpace(start + 1);
  if (byteAt(at) === CLOSE_BRACKET) return at + 1;
  while (true) {
    at = step === OFF_PATH ? afterValue(at, depth + 1) : afterStep(at, step, depth + 1);
    if (at === DECLINED) return DECLINED;
    at = afterSpace(at);
    if (byteAt(at) !== COMMA) break;
    at = afterSpace(at + 1);
  }
  return byteAt(at) === CLOSE_BRACKET ? at + 1 : DECLINED;
}

/** A value on the way to a text, which is null or what its step expects. */
function afterStep(at: usize, step: usize, depth: i32): usize {
  if (load<u32>(at) === NULL) return at + 4;
  const kind = load<i32>(step);
  const first = byteAt(at);
  if (kind === LAST_STEP) return first === QUOTE ? afterText(at + 1) : DECLINED;
  if (kind !== EACH_STEP) return first === OPEN_BRACE ? afterObject(at, step, depth) : DECLINED;
  return first === OPEN_BRACKET ? afterArray(at, step + STEP_BYTES, depth) : DECLINED;
}

function afterValue(at: usize, depth: i32): usize {
  const first = byteAt(at);
  if (first === QUOTE) return afterString(at + 1);
  if (depth > MAX_DEPTH) return DECLINED;
  if (first === OPEN_BRACE) return afterObject(at, OFF_PATH, depth);
  if (first === OPEN_BRACKET) return afterArray(at, OFF_PATH, depth);
  if (load<u32>(at) === NULL || load<u32>(at) === TRUE) return at + 4;
  if (first === 0x66 && load<u32>(at + 1) === ALSE) return at + 5;
  return afterNumber(at);
}

/** Python also writes NaN and Infinity. */
function afterNumber(start: usize): usize {
  if ((load<u32>(start) & 0xffffff) === NAN) return start + 3;
  let at = byteAt(start) === MINUS ? start + 1 : start;
  if (load<u32>(at) === INFI && load<u32>(at, 4) === NITY) return at + 8;
  at = byteAt(at) === 0x30 ? at + 1 : afterDigits(at);
  if (at !== DECLINED && byteAt(at) === POINT) at = afterDigits(at + 1);
  if (at === DECLINED || (byteAt(at) | 0x20) !== 0x65) return at;
  const sign = byteAt(at + 1);
  return afterDigits(sign === PLUS || sign === MINUS ? at + 2 : at + 1);
}

function afterDigits(start: usize): usize {
  let at = start;
  while (byteAt(at) - 0x30 < 10) at++;
  return at === start ? DECLINED : at;
}

/** `start` is just inside the opening quote. */
function afterString(start: usize): usize {
  let at = start;
  while (true) {
    const stops = stopsIn(v128.load(at));
    if (stops === 0) {
      at += 16;
      continue;
    }
    at += ctz(stops);
    if (byteAt(at) !== BACKSLASH) break;
    sawEscape = true;
    if (unescaped(byteAt(at + 1)) !== 0) at += 2;
    else if (escapedUnit(at) >= 0) at += 6;
    else return DECLINED;
  }
  return byteAt(at) === QUOTE ? at + 1 : DECLINED;
}

/** Copies a string, after a separator if it is not the record's first. */
function afterText(start: usize): usize {
  if (byteAt(start) === QUOTE) return start + 1;
  let at = start;
  let out = textEnd;
  if (out > textStart) {
    for (let i: usize = 0; i < separatorBytes; i++) store<u8>(out++, byteAt(separator + i));
  }
  while (true) {
    const bytes = v128.load(at);
    v128.store(out, bytes);
    const stops = stopsIn(bytes);
    if (stops === 0) {
      at += 16;
      out += 16;
      continue;
    }
    at += ctz(stops);
    out += ctz(stops);
    if (byteAt(at) !== BACKSLASH) break;
    const byte = unescaped(byteAt(at + 1));
    if (byte !== 0) {
      store<u8>(out++, byte);
      at += 2;
      continue;
    }
    // Writers that keep to ASCII spell whole words this way.
    let code = escapedUnit(at);
    if (code < 0) return DECLINED;
    do {
      at += 6;
      if ((code & 0xf800) === 0xd800) {
        const low = code < 0xdc00 ? escapedUnit(at) : -1;
        // The host counts the records that have half a pair.
        if (low < 0xdc00 || low >= 0xe000) return DECLINED;
        code = 0x10000 + ((code - 0xd800) << 10) + (low - 0xdc00);
        at += 6;
      }
      out += storeUtf8(out, code);
      code = escapedUnit(at);
    } while (code >= 0);
  }
  textEnd = out;
  return byteAt(at) === QUOTE ? at + 1 : DECLINED;
}

function isKey(step: usize, key: usize, length: usize): bool {
  if (<usize>load<u32>(step) !== length) return false;
  const wanted = <usize>load<u32>(step, 4);
  for (let i: usize = 0; i < length; i++) if (byteAt(key + i) !== byteAt(wanted + i)) return false;
  return true;
}

// @inline
function stopsIn(bytes: v128): i32 {
  const quotes = i8x16.eq(bytes, i8x16.splat(<i8>QUOTE));
  const backslashes = i8x16.eq(bytes, i8x16.splat(<i8>BACKSLASH));
  const controls = i8x16.lt_u(bytes, i8x16.splat(0x20));
  return i8x16.bitmask(v128.or(v128.or(quotes, backslashes), controls));
}

/** What a backslash and this one letter stand for, or 0. */
// @inline
function unescaped(letter: u32): u32 {
  if (letter === 0x6e) return NEWLINE;
  if (letter === QUOTE || letter === BACKSLASH || letter === 0x2f) return letter;
  if (letter === 0x75) return 0;
  if (letter === 0x74) return 0x09;
  if (letter === 0x72) return 0x0d;
  return letter === 0x62 ? 0x08 : letter === 0x66 ? 0x0c : 0;
}

/** The value of the `\uXXXX` at `at`, or -1. All four digits are worked out at once. */
// @inline
function escapedUnit(at: usize): i32 {
  if (load<u16>(at) !== 0x755c) return -1;
  const bytes = v128.load32_zero(at + 2);
  const digits = i8x16.lt_u(i8x16.sub(bytes, i8x16.splat(0x30)), i8x16.splat(10));
  const lower = v128.or(bytes, i8x16.splat(0x20));
  const letters = i8x16.lt_u(i8x16.sub(lower, i8x16.splat(0x61)), i8x16.splat(6));
  if (i8x16.bitmask(v128.or(digits, letters)) !== 0xf) return -1;
  const word = load<u32>(at + 2);
  const nibbles = (word & 0x0f0f0f0f) + 9 * ((word >> 6) & 0x01010101);
  const pairs = ((nibbles << 4) | (nibbles >> 8)) & 0x00ff00ff;
  return <i32>(((pairs << 8) | (pairs >> 16)) & 0xffff);
}

// @inline
function storeUtf8(out: usize, code: i32): usize {
  if (code < 0x80) {
    store<u8>(out, code);
    return 1;
  }
  const last = code & 0x3f;
  if (code < 0x800) {
    store<u16>(out, 0x80c0 | (code >> 6) | (last << 8));
    return 2;
  }
  const lastTwo = ((code >> 6) & 0x3f) | (last << 8);
  if (code < 0x10000) {
    store<u32>(out, 0x8080e0 | (code >> 12) | (lastTwo << 8));
    return 3;
  }
  store<u32>(out, 0x808080f0 | (code >> 18) | (((code >> 12) & 0x3f) << 8) | (lastTwo << 16));
  return 4;
}

// @inline
function afterSpace(start: usize): usize {
  let at = start;
  while (byteAt(at) === 0x20 || byteAt(at) === 0x0d || byteAt(at) === 0x09) at++;
  return at;
}

// @inline
function byteAt(at: usize): u32 {
  return load<u8>(at);
}
