import type { SentencePieceOptions } from "@pairmill/core";
import { switchesOf, type WordSettings } from "@pairmill/core/internal";

type WithoutNulls<Settings> = { [Name in keyof Settings]?: NonNullable<Settings[Name]> };

/** Settings as the options that would give them: a setting that is off is left out. */
export function toOptions<Settings extends object>({
  sentencepiece,
  ...settings
}: Settings & Pick<WordSettings, "sentencepiece">): WithoutNulls<Omit<Settings, "sentencepiece">> &
  SentencePieceOptions {
  const entries = Object.entries(settings).filter(([, value]) => value !== null);
  const options = Object.fromEntries(entries) as WithoutNulls<Omit<Settings, "sentencepiece">>;
  return { ...options, ...(sentencepiece && switchesOf(sentencepiece)) };
}
