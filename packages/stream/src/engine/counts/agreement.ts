// Whether counts files that a user names may be added to each other, and to the text beside them.
import { PairmillError, type WordOptions } from "@pairmill/core";
import { patternWithDigits, switchesOf, type WordSettings } from "@pairmill/core/internal";
import { overlap } from "../../corpus/files/ranges.ts";
import { showLocation } from "../../storage/location.ts";
import type { CountsFile, Coverage } from "./info.ts";
import { adoptTokens } from "./token-uses.ts";

/** Each setting that differs, such as `` `pattern` "gpt2", not "o200k" ``. */
export function wordDifferences(had: WordSettings, wanted: WordSettings): string[] {
  const show = (value: unknown): string =>
    value === null || value === undefined || (Array.isArray(value) && value.length === 0)
      ? "none"
      : JSON.stringify(value);
  const [was, is] = [had, wanted].map(asGiven);
  return Object.keys({ ...was, ...is })
    .filter((name) => show(was[name]) !== show(is[name]))
    .map((name) => `\`${name}\` ${show(was[name])}, not ${show(is[name])}`);
}

/** The settings by the options that gave them, since `digits` is stored as a regex. */
function asGiven(words: WordSettings): Record<string, unknown> {
  const { pattern, regex, normalize, pipeline, sentencepiece, specials, maxWordBytes } = words;
  const named = regex === null ? undefined : patternWithDigits(regex);
  const splitting = sentencepiece ? switchesOf(sentencepiece) : (named ?? { pattern, regex });
  return { ...splitting, normalize, pipeline, specials, maxWordBytes };
}

/** The options, with the files' word settings wherever the caller gave none. */
export function adoptSettings<Options extends WordOptions>(
  files: readonly CountsFile[],
  options: Options,
): Options {
  const [first, ...others] = files.filter((file) => file.words);
  if (!first?.words) return options;
  for (const other of others) {
    const differences = wordDifferences(other.words ?? first.words, first.words);
    if (differences.length === 0) continue;
    const names = `${showLocation(first.location)} and ${showLocation(other.location)}`;
    throw new PairmillError(
      "MISMATCH",
      `${names} were counted with different settings: the second with ${differences.join("; ")}`,
      { hint: "count them again with the same options" },
    );
  }
  const { pattern, regex, normalize, pipeline, specials, maxWordBytes } = first.words;
  const splitting = options.pattern ?? options.regex ?? options.digits;
  const keepsSplits = splitting === undefined && !options.sentencepiece;
  return {
    ...(first.words.sentencepiece &&
      splitting === undefined &&
      switchesOf(first.words.sentencepiece)),
    ...options,
    ...(keepsSplits && { pattern: pattern ?? undefined, regex: regex ?? undefined }),
    ...(pipeline && keepsSplits && !options.normalize && { pipeline }),
    normalize: options.normalize ?? normalize ?? undefined,
    ...adoptTokens(files, specials, options),
    maxWordBytes: options.maxWordBytes ?? maxWordBytes,
  };
}

/** Refuses settings that the files were not counted with. Returns the specials that are new. */
export function checkSettings(files: readonly CountsFile[], wanted: WordSettings): string[] {
  const file = files.find(({ words }) => words);
  if (!file?.words) return [];
  const had = file.words.specials;
  const keepsSpecials = had.every((special) => wanted.specials.includes(special));
  const differences = wordDifferences(
    file.words,
    keepsSpecials ? { ...wanted, specials: had } : wanted,
  );
  if (differences.length === 0) return wanted.specials.filter((special) => !had.includes(special));
  throw new PairmillError(
    "MISMATCH",
    `${showLocation(file.location)} was counted with ${differences.join("; ")}`,
    { hint: "leave those options out to use the file's own, or count the text again with them" },
  );
}

/** Within one corpus a path names one file. Across corpora, a file may be below another root. */
function isSameFile(a: Coverage, b: Coverage): boolean {
  if (a.location !== undefined && a.location === b.location) return true;
  if (a.corpus === b.corpus) return a.path === b.path;
  return `/${a.path}`.endsWith(`/${b.path}`) || `/${b.path}`.endsWith(`/${a.path}`);
}

/** Refuses sources that cover the same text. */
export function checkOverlaps(sources: readonly Pick<CountsFile, "location" | "covers">[]): void {
  const seen = new Map<string, [string, Coverage][]>();
  for (const { location, covers } of sources) {
    for (const cover of covers) {
      if (cover.fingerprint === "") continue;
      const key = `${cover.size} ${cover.fingerprint} ${cover.path.split("/").at(-1)}`;
      const alike = seen.get(key) ?? [];
      const clash = alike.find(
        ([source, other]) =>
          source !== location &&
          isSameFile(cover, other) &&
          // Two different choices from one file are the user's to keep apart.
          (!cover.steps || !other.steps || cover.steps === other.steps) &&
          (cover.layout !== other.layout || overlap(cover.ranges, other.ranges)),
      );
      if (clash) {
        const names = `${showLocation(clash[0])} and ${showLocation(location)}`;
        throw new PairmillError(
          "MISMATCH",
          `${names} both cover the same text of ${showLocation(cover.path)}`,
          { hint: "leave one of them out, so that nothing is counted twice" },
        );
      }
      alike.push([location, cover]);
      seen.set(key, alike);
    }
  }
}
