// The merge lists in a checkpoint: `merges/FAMILY/KEY-MERGES-CHECKSUM.merges`. A file's name says
// which files it supersedes, so runs need no lock and no index.
import { PairmillError } from "@pairmill/core";
import type { Folder, FolderFile, MergesIdentity, SavedMerges } from "@pairmill/stream/internal";
import { type MergesFile, mergesFileText, parseMergesFile, sha256 } from "./merges-file.ts";

const NAME = /^([0-9a-f]{16})-(\d+)-[0-9a-f]{8}\.merges$/;

const shorten = (key: string): string => sha256(key).slice(0, 16);
const hasKey = ({ match }: FolderFile, key: string): boolean => match[1] === shorten(key);
const mergesIn = ({ match }: FolderFile): number => Number(match[2]);

export class MergesStore {
  readonly #folder: Folder;

  constructor(checkpoint: Folder) {
    this.#folder = checkpoint.child("merges");
  }

  /** The files of one family or of all, with the longest list first. */
  async list(family?: string): Promise<FolderFile[]> {
    const folder = family === undefined ? this.#folder : this.#folder.child(shorten(family));
    const files = await folder.list(NAME);
    return files.sort((a, b) => mergesIn(b) - mergesIn(a) || b.modifiedMs - a.modifiedMs);
  }

  /** Every list, with the latest first, and an error for each file that cannot be read. */
  async readAll(): Promise<{ files: MergesFile[]; problems: PairmillError[] }> {
    const all = await this.#folder.openEach(NAME, (file) => this.#read(file));
    all.files.sort((a, b) => Date.parse(b.savedAt) - Date.parse(a.savedAt));
    return all;
  }

  async load(
    { key, family }: MergesIdentity,
    warn: (message: string) => void,
  ): Promise<MergesFile | undefined> {
    // Each attempt lists again, since another run may replace a file between listing and reading.
    for (const tried = new Set<string>(); ; ) {
      const files = await this.list(family);
      const next = files.find((file) => hasKey(file, key) && !tried.has(file.location));
      if (!next) return undefined;
      tried.add(next.location);
      try {
        const file = await this.#read(next);
        if (file.key === key) return file;
      } catch (error) {
        if (!(error instanceof PairmillError)) throw error;
        const { code, message } = error;
        if (code !== "INPUT_NOT_FOUND") warn(`${message}; its merges are learned again`);
        if (code === "CORRUPT_FILE") await this.#folder.discard(next.location);
      }
    }
  }

  async save({ key, family, settings }: MergesIdentity, saved: SavedMerges): Promise<void> {
    const { chars, merges, distinctWords, isExhausted } = saved;
    const count = merges.length / 2;
    // A save deletes only files that were there before it, so two runs never delete each other's.
    const earlier = await this.list(family);
    const isLonger = (file: FolderFile): boolean => hasKey(file, key) && mergesIn(file) > count;
    for (const file of earlier.filter(isLonger)) {
      if (await this.#read(file).catch(() => undefined)) return;
    }
    const head = { savedAt: new Date().toISOString(), key, family, settings };
    const text = mergesFileText({ ...head, distinctWords, isExhausted, chars, merges });
    const name = `${shorten(key)}-${count}-${sha256(text).slice(0, 8)}.merges`;
    await this.#folder.child(shorten(family)).write(name, text);
    for (const file of earlier) {
      if (!isLonger(file) && file.match[0] !== name) await this.#folder.discard(file.location);
    }
  }

  async #read({ location }: FolderFile): Promise<MergesFile> {
    return parseMergesFile(await this.#folder.read(location), location);
  }
}
