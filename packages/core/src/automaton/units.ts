// Each byte of the text is a *unit*. The first byte of a character is the unit of its code point.
// The 64 continuation bytes take the places of the first surrogates, which no valid text holds.
import { type CharSet, complement, has, intersection, range, union } from "../regex/char-set.ts";
import { STAND_INS } from "../words/stand-ins.ts";

const FIRST_CONTINUATION = 0xd800;
export const CONTINUATIONS: CharSet = range(FIRST_CONTINUATION, FIRST_CONTINUATION + 63);

/** The unit of the continuation byte that holds the low 6 of these bits. */
export function continuationUnit(bits: number): number {
  return FIRST_CONTINUATION + (bits & 63);
}

/** The units of a character's bytes. */
export function unitsOf(codePoint: number): number[] {
  const units = [codePoint];
  for (let i = continuationsOf(codePoint); i-- > 0; )
    units.push(continuationUnit(codePoint >> (6 * i)));
  return units;
}

/** The character that a split sees at a unit; undefined inside one. */
export function charAt(unit: number, standIns: boolean): number | undefined {
  if (standIns) return STAND_INS[byteOf(unit)].charCodeAt(0);
  return has(CONTINUATIONS, unit) ? undefined : unit;
}

/** The units whose stand-ins are in a set. */
export function unitsStandingFor(set: CharSet): CharSet {
  return union(
    STAND_INS.map((char, byte) => (has(set, char.charCodeAt(0)) ? unitsWith(byte) : [])),
  );
}

function continuationsOf(codePoint: number): number {
  return codePoint < 0x80 ? 0 : codePoint < 0x800 ? 1 : codePoint < 0x10000 ? 2 : 3;
}

/** By the number of continuation bytes: the lead byte's high bits, and the code points. */
const LEADS = [0, 0xc0, 0xe0, 0xf0];
const LENGTHS = [0, 0x80, 0x800, 0x10000, 0x110000];

function byteOf(unit: number): number {
  if (has(CONTINUATIONS, unit)) return 0x80 | (unit & 63);
  const continuations = continuationsOf(unit);
  return LEADS[continuations] | (unit >> (6 * continuations));
}

function unitsWith(byte: number): CharSet {
  if (byte >= 0x80 && byte < 0xc0) return range(continuationUnit(byte));
  const continuations = LEADS.findLastIndex((lead) => byte >= lead);
  const [bits, shift] = [byte - LEADS[continuations], 6 * continuations];
  const start = Math.max(bits << shift, LENGTHS[continuations]);
  const end = Math.min((bits + 1) << shift, LENGTHS[continuations + 1]);
  return start < end ? intersection([[start, end], complement(CONTINUATIONS)]) : [];
}
