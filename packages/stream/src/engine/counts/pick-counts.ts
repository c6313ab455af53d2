// The counts files of one job in a checkpoint. They are immutable and there is no index, so any
// number of runs may write here: a reader picks files that do not overlap, and counts the rest.
import { PairmillError } from "@pairmill/core";
import type { InputFile } from "../../corpus/files/input-file.ts";
import type { Range } from "../../corpus/files/ranges.ts";
import { overlap, unite } from "../../corpus/files/ranges.ts";
import { isAbandoned } from "../../storage/local/temporary-file.ts";
import { nameOf } from "../../storage/location.ts";
import { storageFor } from "../../storage/storage-for.ts";
import { openCounts, readBlocks } from "./counts-file.ts";
import { type CountsFile, type Coverage, layoutOf } from "./info.ts";
import { SAVED_NAME } from "./locations.ts";

export interface PickContext {
  /** Whether to delete what is damaged, outdated or superseded. */
  tidy: boolean;
  /** Whether the counts follow each file's relative path, as those of a sample do. */
  byPath?: boolean;
  /** Files that an earlier call has read through, by location. This call adds to them. */
  checked?: Map<string, CountsFile>;
  /** Leaves it to whoever reads the files' blocks to find damage there. */
  isTrusting?: boolean;
  /** Passes over the files that are another machine's business. */
  wants?(file: CountsFile): boolean;
  warn(message: string): void;
  onRead?(bytes: number): void;
  signal?: AbortSignal;
}

export interface Picked {
  files: CountsFile[];
  /** What they cover of each input file, by its index. */
  covered: Range[][];
}

/** Whole, current counts files that cover parts of these inputs, no part twice. */
export async function pickCounts(
  folder: string,
  inputs: readonly InputFile[],
  context: PickContext,
): Promise<Picked> {
  const { tidy, checked, warn, signal } = context;
  const storage = storageFor(folder);
  const remove = async (location: string): Promise<void> => {
    // A folder that cannot be tidied can still be read.
    if (tidy) await storage.delete(location).catch(() => undefined);
  };
  /** Another run may delete a file at any time, and a later Pairmill's files are left to it. */
  const passOver = async (location: string, error: unknown): Promise<undefined> => {
    signal?.throwIfAborted();
    if (!(error instanceof PairmillError)) throw error;
    if (error.code === "CORRUPT_FILE") await remove(location);
    else if ((await storage.list(location)).length === 0) return;
    warn(`${error.message}; its text will be counted again`);
  };

  const indexOf = matcher(inputs, context.byPath);
  const usable: CountsFile[] = [];
  for (const stored of await storage.list(folder)) {
    signal?.throwIfAborted();
    const { location } = stored;
    if (isAbandoned(stored)) await remove(location);
    if (!SAVED_NAME.test(nameOf(location))) continue;
    const file =
      checked?.get(location) ??
      (await openCounts(stored).catch((error) => passOver(location, error)));
    if (file && context.wants?.(file) === false) continue;
    if (file?.covers.every((cover) => indexOf(cover) >= 0)) usable.push(file);
    else if (file && tidy && (await isOutdated(file))) await remove(location);
  }

  const picked: Picked = { files: [], covered: inputs.map(() => []) };
  for (const file of bestFirst(usable)) {
    if (file.covers.some((cover) => overlap(cover.ranges, picked.covered[indexOf(cover)]))) {
      await remove(file.location);
      continue;
    }
    try {
      if (!context.isTrusting && !checked?.has(file.location))
        for await (const _ of readBlocks(file, context.onRead)) signal?.throwIfAborted();
    } catch (error) {
      await passOver(file.location, error);
      continue;
    }
    checked?.set(file.location, file);
    picked.files.push(file);
    for (const cover of file.covers) {
      const index = indexOf(cover);
      picked.covered[index] = unite([...picked.covered[index], ...cover.ranges]);
    }
  }
  return picked;
}

/** Finds the input that a coverage is of, as that input is now; -1 if there is none. */
export function matcher(inputs: readonly InputFile[], byPath = false): (cover: Coverage) => number {
  const indexes = new Map(
    inputs.map((file, index) => {
      const where =
        file.fingerprint === undefined
          ? [file.location, file.version]
          : [file.path, file.fingerprint];
      return [JSON.stringify([...where, file.size, layoutOf(file)]), index];
    }),
  );
  return (cover) => {
    const where =
      cover.location === undefined
        ? [cover.path, cover.fingerprint]
        : [cover.location, cover.version];
    const index = indexes.get(JSON.stringify([...where, cover.size, cover.layout])) ?? -1;
    return byPath && inputs[index]?.path !== cover.path ? -1 : index;
  };
}

/** Whether a file that it covers has changed or gone. If not, it may be another corpus's. */
async function isOutdated({ covers }: CountsFile): Promise<boolean> {
  for (const { location, version, size } of covers) {
    // Asking a remote store needs credentials that this run may not have.
    const now =
      location &&
      (await (async () => storageFor(location).list(location))().catch(() => undefined));
    // A format may add to the listed version, as SQLite does for its log.
    const listed = version?.split("+")[0];
    if (now && (now[0]?.version.split("+")[0] !== listed || now[0]?.size !== size)) return true;
  }
  return false;
}

/** One run's files fit together, so runs are taken whole: the one that got furthest first. */
function bestFirst(files: CountsFile[]): CountsFile[] {
  const runOf = (file: CountsFile): string => nameOf(file.location).slice(0, 8);
  const runBytes = new Map<string, number>();
  for (const file of files)
    runBytes.set(runOf(file), (runBytes.get(runOf(file)) ?? 0) + file.totals.bytes);
  const reach = (file: CountsFile): number => runBytes.get(runOf(file)) ?? 0;
  return files.sort(
    (a, b) =>
      reach(b) - reach(a) ||
      (runOf(a) === runOf(b) ? b.totals.bytes - a.totals.bytes : runOf(a) < runOf(b) ? -1 : 1),
  );
}
