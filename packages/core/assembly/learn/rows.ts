// A row of a report (see src/learn/messages.ts) is 16 bytes: a neighbour's weight (f64), its
// occurrences (u32), and the neighbour (u32). A row without occurrences ends a section.
//
// Neighbour n is token `n >> 1`, on the left if n is even and on the right if odd.

export const ROW: u32 = 16;
export const OCCURRENCES: u32 = 8;
export const NEIGHBOUR: u32 = 12;

/** In a request, this follows the lists that a section keeps. */
export const END_OF_KEPT: f64 = -1;

// @inline
export function endsSection(row: usize): bool {
  return load<u32>(row, OCCURRENCES) === 0;
}
