import type { Roles, WordSettings } from "../words/settings.ts";
import type { LearnSettings } from "./settings.ts";

/**
 * All that training decides. Ids go to the specials, then the alphabet, then one to each merge.
 */
export interface Learned {
  words: WordSettings;
  roles: Roles;
  learning: LearnSettings;
  /** The code points of the `chars` alphabet, or those added to a base's, in id order. Null for `bytes`. */
  chars: number[] | null;
  /** Left id and right id of each merge. */
  merges: number[];
}
