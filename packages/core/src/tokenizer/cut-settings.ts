import { type WordSettings, wordSettings } from "../words/settings.ts";
import type { Model } from "./model.ts";

/** How a model splits text. `specials` holds every added token, since encoding cuts them all out. */
export function wordSettingsOf({ pattern, regex, normalize, added }: Model): WordSettings {
  const specials = added.map(({ content }) => content);
  return { ...wordSettings({}), pattern, regex, normalize, specials };
}

/**
 * Settings whose safe cuts change no id, or null if documents must be encoded whole: the start of
 * one gets a prefix space, or an added token depends on more than its own raw bytes.
 */
export function cutSettings(model: Model, allowSpecial: boolean): WordSettings | null {
  const looksAround = model.added
    .filter(({ special }) => allowSpecial || !special)
    .some(
      ({ lstrip, rstrip, singleWord, normalized }) =>
        lstrip || rstrip || singleWord || (normalized && model.normalize !== null),
    );
  return model.prefixSpace || looksAround ? null : wordSettingsOf(model);
}
