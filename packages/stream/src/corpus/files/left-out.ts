import { formatCount } from "@pairmill/core/internal";
import { compareLocations, showLocation } from "../../storage/location.ts";
import { type Notice, note, warning } from "./notice.ts";

const KINDS = {
  hidden: ["hidden file or folder", "hidden files or folders"],
  counts: ["counts file", "counts files"],
  output: ["output of this run", "outputs of this run"],
  empty: ["empty file", "empty files"],
  repeat: ["repeat of a file that is read once", "repeats of files that are read once"],
  "broken link": ["broken link", "broken links"],
  "link loop": ["link that leads in a circle", "links that lead in circles"],
  card: ["card or metadata file", "cards or metadata files"],
  "not chosen": [
    "file outside the chosen subset and split",
    "files outside the chosen subset and split",
  ],
  "no split": ["file that is in no split", "files that are in no split"],
  "other format": [
    "file in another format than the dataset's",
    "files in other formats than the dataset's",
  ],
  system: ["file of the operating system", "files of the operating system"],
  log: ["working file of a database", "working files of databases"],
  binary: ["binary file", "binary files"],
  "member link": ["link or device in an archive", "links or devices in archives"],
  attributes: ["file of attributes with no text", "files of attributes with no text"],
  special: ["pipe, socket or device", "pipes, sockets or devices"],
} as const;

export type LeftOutKind = keyof typeof KINDS;

/** The kinds that may be text that the user wants, each with the way to have it read. */
const GUESSES: Partial<Record<LeftOutKind, string>> = {
  "no split": 'to read every file, pass `split: "all"`',
  "other format": "to read such files, give them as inputs of their own",
};

const MAX_EXAMPLES = 3;

/** What a plan passes over, to be told in one line for each kind. */
export class LeftOut {
  readonly #locations = new Map<LeftOutKind, Set<string>>();

  add(location: string, kind: LeftOutKind): void {
    this.#locations.set(kind, (this.#locations.get(kind) ?? new Set<string>()).add(location));
  }

  remove(location: string): void {
    for (const locations of this.#locations.values()) locations.delete(location);
  }

  has(kind: LeftOutKind): boolean {
    return this.#locations.has(kind);
  }

  addAll(other: LeftOut): void {
    for (const [kind, locations] of other.#locations) {
      for (const location of locations) this.add(location, kind);
    }
  }

  notes(): Notice[] {
    return Object.entries(KINDS).flatMap(([kind, [one, many]]) => {
      const all = [...(this.#locations.get(kind as LeftOutKind) ?? [])].sort(compareLocations);
      if (all.length === 0) return [];
      const what = `${formatCount(all.length)} ${all.length === 1 ? one : many}`;
      const message = `Left out ${what}: ${examplesOf(all)}`;
      const hint = GUESSES[kind as LeftOutKind];
      return [hint ? warning(message, hint) : note(message)];
    });
  }
}

export function examplesOf(locations: readonly string[]): string {
  const examples = locations.slice(0, MAX_EXAMPLES).map(showLocation).join(", ");
  return locations.length > MAX_EXAMPLES ? `${examples}, …` : examples;
}
