import type { Roles, WordSettings } from "../words/settings.ts";

/**
 * All that training decides. Ids go to the specials, then the alphabet, then one to each merge.
 */
export interface Learned {
  words: WordSettings;
  roles: Roles;
  /** The code points of the `chars` alphabet in rising order, or null for the `bytes` alphabet. */
  chars: number[] | null;
  /** Left id and right id of each merge. */
  merges: number[];
}
