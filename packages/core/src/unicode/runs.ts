// A property of all code points is stored as runs from U+0000 up: `length * RUN_VALUES + value`.

export const CODE_POINTS = 0x110000;
export const RUN_VALUES = 256;

/** Writes each code point's value into a zeroed table. Runs of 0 leave their pages untouched. */
export function fillRuns(table: Uint8Array, runs: readonly number[]): Uint8Array {
  let start = 0;
  for (let i = 0; i < runs.length; i++) {
    const value = runs[i] % RUN_VALUES;
    const length = (runs[i] - value) / RUN_VALUES;
    if (length === 1) table[start] = value;
    else if (value !== 0) table.fill(value, start, start + length);
    start += length;
  }
  return table;
}
