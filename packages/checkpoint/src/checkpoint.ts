import type {
  ExtendOptions,
  FinishOptions,
  LearnOptions,
  LikeOptions,
  Tokenizer,
  WordOptions,
} from "@pairmill/core";
import { trainSettings } from "@pairmill/core/internal";
import type { Checkpoint } from "@pairmill/stream";
import { Folder, type FolderFile, JobCounts } from "@pairmill/stream/internal";
import { type CheckpointDescription, readContents } from "./contents.ts";
import { type CheckpointFit, type CheckpointFitOptions, fitOf } from "./fit.ts";
import { MergesStore } from "./merges-store.ts";
import { loadSnapshot, saveSnapshot } from "./snapshot.ts";

const DEFAULT_FOLDER = ".pairmill";

/** A checkpoint folder. Any number of jobs and processes may share one. */
export interface CheckpointFolder extends Checkpoint {
  /**
   * The tokenizer as far as it was learned when last saved, by a run or by `save`. Given options,
   * it is the latest that was learned with them, cut down to their `vocabSize` if they name one.
   */
  load(
    options?: WordOptions & LearnOptions & ExtendOptions & LikeOptions & FinishOptions,
  ): Promise<Tokenizer | undefined>;
  /**
   * Keeps a tokenizer that was trained with these options, in place of the last one saved with
   * them. It is for `load`: a run resumes only from merges learned from its own inputs.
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
 * Opens a checkpoint, failing now if it cannot be written, and deletes the half-written files
 * of killed runs. A folder named `.pairmill`, which is the default, ignores itself in git. With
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
  const root = options.readOnly ? new Folder(folder) : await Folder.forWriting(folder);
  if (!options.readOnly) {
    if (root.name === DEFAULT_FOLDER && !(await root.stat(root.locationOf(".gitignore"))))
      await root.write(".gitignore", "*\n", { durable: false });
    for (const name of ["counts", "merges", "passes", "ranks", "latest"])
      await root.child(name).removeAbandoned();
  }
  const { location } = root;
  const store = new MergesStore(root);
  const files = async (): Promise<FolderFile[]> => [
    ...(await JobCounts.list(location)),
    ...(await store.list()),
  ];
  return {
    location,
    loadMerges: (identity, warn) => store.load(identity, warn),
    saveMerges: (identity, merges) => store.save(identity, merges),
    load: (options) => loadSnapshot(store, options),
    save: async (tokenizer, options = {}) => saveSnapshot(store, tokenizer, trainSettings(options)),
    ageSeconds: async () => ageOf(await files()),
    sizeBytes: async () => (await files()).reduce((sum, { size }) => sum + size, 0),
    fit: (options = {}) => fitOf(location, store, options),
    describe: (options) => readContents(location, store, options?.signal),
  };
}

function ageOf(files: FolderFile[]): number | undefined {
  if (files.length === 0) return undefined;
  const latestMs = files.reduce((latest, { modifiedMs }) => Math.max(latest, modifiedMs), 0);
  return Math.max(0, Date.now() - latestMs) / 1000;
}
