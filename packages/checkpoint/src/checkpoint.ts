import type { ExtendOptions, LearnOptions, Tokenizer, WordOptions } from "@pairmill/core";
import { encodeUtf8, trainSettings } from "@pairmill/core/internal";
import type { Checkpoint } from "@pairmill/stream";
import {
  checkWritable,
  joinLocation,
  listCounts,
  nameOf,
  removeAbandoned,
  resolveLocation,
  type StoredFile,
  storageFor,
} from "@pairmill/stream/internal";
import { type CheckpointDescription, readContents } from "./contents.ts";
import { type CheckpointFit, type CheckpointFitOptions, fitOf } from "./fit.ts";
import { listMerges, loadMerges, saveMerges } from "./merges-store.ts";
import { loadSnapshot, saveSnapshot } from "./snapshot.ts";

const DEFAULT_FOLDER = ".pairmill";

/** A checkpoint, and what can be asked of it. Any number of jobs and processes may share one. */
export interface CheckpointFolder extends Checkpoint {
  /**
   * The tokenizer as far as it was learned when last saved, by a run or by `save`. Given options,
   * it is the latest that was learned with them, cut down to their `vocabSize` if they name one.
   */
  load(options?: WordOptions & LearnOptions & ExtendOptions): Promise<Tokenizer | undefined>;
  /**
   * Keeps a tokenizer that was trained with these options, in place of the last one saved with
   * them. It is for `load`: a run goes on only from what was learned from its own inputs.
   */
  save(tokenizer: Tokenizer, options?: WordOptions & LearnOptions): Promise<void>;
  /** The time since the last save, if there has been one. */
  ageSeconds(): Promise<number | undefined>;
  /** The size of its counts and merges files. */
  sizeBytes(): Promise<number>;
  /** Whether any saved work was done with these settings, and if not, how they differ. */
  fit(options?: CheckpointFitOptions): Promise<CheckpointFit>;
  /** What it holds. Every file is read through and checked. */
  describe(options?: { signal?: AbortSignal }): Promise<CheckpointDescription>;
}

/**
 * Opens a checkpoint, failing now if it cannot be written, and clears away what killed runs left
 * half written. A folder named `.pairmill`, which is the default, ignores itself in git. With
 * `readOnly`, opening checks and changes nothing.
 *
 * @example
 * ```ts
 * const checkpoint = await openCheckpoint("run");
 * await trainCorpus(["data"], { checkpoint }); // stopped or killed, the same call resumes
 * ```
 */
export async function openCheckpoint(
  folder: string = DEFAULT_FOLDER,
  options: { readOnly?: boolean } = {},
): Promise<CheckpointFolder> {
  const location = resolveLocation(folder);
  if (!options.readOnly) {
    await checkWritable(folder, "folder");
    if (nameOf(location) === DEFAULT_FOLDER) await ignoreInGit(location);
    for (const part of ["counts", "merges", "ranks", "latest"]) {
      await removeAbandoned(joinLocation(location, part), { isDeep: true });
    }
  }
  const files = async (): Promise<StoredFile[]> => [
    ...(await listCounts(joinLocation(location, "counts"))),
    ...(await listMerges(location)),
  ];
  return {
    location,
    loadMerges: (identity, warn) => loadMerges(location, identity, warn),
    saveMerges: (identity, merges) => saveMerges(location, identity, merges),
    load: (options) => loadSnapshot(location, options),
    save: async (tokenizer, options = {}) =>
      saveSnapshot(location, tokenizer, trainSettings(options)),
    ageSeconds: async () => ageOf(await files()),
    sizeBytes: async () => (await files()).reduce((sum, { size }) => sum + size, 0),
    fit: (options = {}) => fitOf(location, options),
    describe: (options) => readContents(location, options?.signal),
  };
}

function ageOf(files: StoredFile[]): number | undefined {
  if (files.length === 0) return undefined;
  const latestMs = files.reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0);
  return Math.max(0, Date.now() - latestMs) / 1000;
}

async function ignoreInGit(folder: string): Promise<void> {
  const location = joinLocation(folder, ".gitignore");
  const storage = storageFor(location);
  if ((await storage.list(location)).length > 0) return;
  await storage.put(location, [encodeUtf8("*\n")], { durable: false });
}
