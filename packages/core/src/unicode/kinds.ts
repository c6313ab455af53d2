/** What the built-in patterns can tell about a character. */
export const CharClass = {
  /** Punctuation, symbols, controls and unassigned code points. */
  Other: 0,
  /** Lu and Lt. */
  Upper: 1,
  /** Ll. */
  Lower: 2,
  /** Lm and Lo. */
  Caseless: 3,
  Mark: 4,
  Number: 5,
  /** White_Space, but for CR and LF. */
  Blank: 6,
  /** CR and LF. */
  Newline: 7,
} as const;

export type CharClass = (typeof CharClass)[keyof typeof CharClass];

/** What a normal form may do to a character. Below `Reorders`, nothing before it is affected. */
export const Stability = {
  /** Stays, unless what follows joins it. */
  Stable: 0,
  /** Unknown to Unicode 9, so it stays whatever surrounds it. */
  Unassigned: 1,
  /** Is replaced. */
  Changes: 2,
  /** A mark that stays, but may swap places with the marks beside it. */
  Reorders: 3,
  /** May merge with what precedes it, or is replaced by marks. */
  Joins: 4,
} as const;

/** Every other script has a number of its own after these. */
export const Script = { Common: 0, Inherited: 1, Han: 2 } as const;
