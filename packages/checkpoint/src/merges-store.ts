// The lists of merges in a checkpoint: `merges/FAMILY/KEY-MERGES-CHECKSUM.merges`. The name says what
// a file supersedes, so that nothing has to be opened, locked or shared to find that out.
import { PairmillError } from "@pairmill/core";
import { encodeUtf8 } from "@pairmill/core/internal";
import {
  joinLocation,
  type MergesIdentity,
  nameOf,
  type SavedMerges,
  type StoredFile,
  storageFor,
} from "@pairmill/stream/internal";
import { type MergesFile, mergesFileText, readMergesFile, sha256 } from "./merges-file.ts";
import { type Readings, readEach } from "./read-each.ts";

const NAME = /^([0-9a-f]{16})-(\d+)-[0-9a-f]{8}\.merges$/;

export interface ListedMerges extends StoredFile {
  shortKey: string;
  count: number;
}

/** The merges files of one family or of all, the longest list first. Other files are not ours. */
export async function listMerges(checkpoint: string, family?: string): Promise<ListedMerges[]> {
  const files = await storageFor(checkpoint).list(folderFor(checkpoint, family));
  return files
    .flatMap((file) => {
      const match = NAME.exec(nameOf(file.location));
      return match ? [{ ...file, shortKey: match[1], count: Number(match[2]) }] : [];
    })
    .sort((a, b) => b.count - a.count || b.modifiedMs - a.modifiedMs);
}

/** Every job's list, the latest first. */
export async function readAllMerges(checkpoint: string): Promise<Readings<MergesFile>> {
  const all = await readEach(await listMerges(checkpoint), ({ location }) =>
    readMergesFile(location),
  );
  all.whole.sort((a, b) => Date.parse(b.savedAt) - Date.parse(a.savedAt));
  return all;
}

export async function loadMerges(
  checkpoint: string,
  identity: MergesIdentity,
  warn: (message: string) => void,
): Promise<MergesFile | undefined> {
  const tried = new Set<string>();
  // Listed anew each time, since another run may replace a file between listing and reading.
  for (;;) {
    const next = (await listMerges(checkpoint, identity.family)).find(
      ({ shortKey, location }) => shortKey === shorten(identity.key) && !tried.has(location),
    );
    if (!next) return undefined;
    tried.add(next.location);
    try {
      const file = await readMergesFile(next.location);
      if (file.key === identity.key) return file;
    } catch (error) {
      if (!(error instanceof PairmillError)) throw error;
      if (error.code !== "INPUT_NOT_FOUND") warn(`${error.message}; its merges are learned again`);
      if (error.code === "CORRUPT_FILE") await remove(next);
    }
  }
}

export async function saveMerges(
  checkpoint: string,
  { key, family, settings }: MergesIdentity,
  { chars, merges, distinctWords, isExhausted }: SavedMerges,
): Promise<void> {
  const count = merges.length / 2;
  // Only what was there before this save may be removed, so two savers never remove each other.
  const earlier = await listMerges(checkpoint, family);
  const isLonger = (file: ListedMerges): boolean =>
    file.shortKey === shorten(key) && file.count > count;
  for (const { location } of earlier.filter(isLonger)) {
    if (await readMergesFile(location).catch(() => undefined)) return;
  }
  const savedAt = new Date().toISOString();
  const text = mergesFileText({
    savedAt,
    key,
    family,
    settings,
    distinctWords,
    isExhausted,
    chars,
    merges,
  });
  const name = `${shorten(key)}-${count}-${sha256(text).slice(0, 8)}.merges`;
  const location = joinLocation(folderFor(checkpoint, family), name);
  await storageFor(location).put(location, [encodeUtf8(text)]);
  for (const file of earlier) {
    if (!isLonger(file) && file.location !== location) await remove(file);
  }
}

function folderFor(checkpoint: string, family: string | undefined): string {
  const all = joinLocation(checkpoint, "merges");
  return family === undefined ? all : joinLocation(all, shorten(family));
}

function shorten(key: string): string {
  return sha256(key).slice(0, 16);
}

/** In a folder shared with other users, a file that cannot be removed only takes up room. */
async function remove({ location }: StoredFile): Promise<void> {
  await storageFor(location)
    .delete(location)
    .catch(() => {});
}
