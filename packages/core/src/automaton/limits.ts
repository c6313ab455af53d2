// Past these limits, splits run on JavaScript's RegExp. docs/limits-and-errors.md states them.

/** Steps of one regex, once its counted repeats are written out. */
export const MAX_NODES = 2048;
/** The kernel keeps a character's symbol in one byte. */
export const MAX_SYMBOLS = 256;
/** For each of the two tables. The kernel keeps a state and its flags in 16 bits. */
export const MAX_STATES = 4096;
export const MAX_ENTRIES: number = 2 ** 18;

/** Its message says what keeps the splits from being compiled, as in "it needs too many states". */
export class NotCompilable extends Error {}
