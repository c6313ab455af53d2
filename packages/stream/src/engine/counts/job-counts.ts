// The counts files of one job in a checkpoint. They are immutable and there is no index, so any
// number of runs may write here: a reader picks files that do not overlap, and counts the rest.

import { PairmillError } from "@pairmill/core";
import type { WordSettings } from "@pairmill/core/internal";
import { sumTotals, type TextTotals } from "../../corpus/documents/totals.ts";
import { PackedList } from "../../corpus/files/packed-list.ts";
import { isWhole, overlap, type Range, unite, WHOLE } from "../../corpus/files/ranges.ts";
import type { Plan } from "../../corpus/plan/plan.ts";
import { missingTasks, type Task } from "../../corpus/plan/tasks.ts";
import { usesPaths } from "../../corpus/steps/step.ts";
import { Folder, type FolderFile } from "../../storage/folder.ts";
import { isAbandoned } from "../../storage/local/temporary-file.ts";
import { folderOf, nameOf } from "../../storage/location.ts";
import { type Job, keyOf } from "../run/job.ts";
import type { LocalRun } from "../run/run.ts";
import { checkOverlaps } from "./agreement.ts";
import { openCounts, readBlocks, readCountsInfo } from "./counts-file.ts";
import { bestFirst, isOutdated, matcher } from "./coverage.ts";
import { type CountsFile, type Coverage, withPackedCovers } from "./info.ts";
import { SAVED_NAME } from "./locations.ts";
import { FAN_IN, groupsOf, mergeGroups } from "./merge-groups.ts";

export interface PickOptions {
  /** Whether to delete files that are corrupt, outdated or superseded. Default: false. */
  prune?: boolean;
  /** Whether to read each picked file through and check it. Default: true. */
  verify?: boolean;
  /** Limits the files that are considered. */
  filter?(file: CountsFile): boolean;
  onRead?(): void;
}

/** What a checkpoint holds for one job. */
export interface JobSummary {
  /** The job's `keyOf`. */
  key: string;
  words: WordSettings | null;
  fileCount: number;
  inputs: string[];
  totals: TextTotals;
}

export class JobCounts {
  readonly job: Job;
  readonly checkpoint: Folder;
  readonly folder: Folder;
  /** The files that the last `pick` chose. */
  files: CountsFile[] = [];
  /** What they cover of each input file, by its index. */
  #covered: Range[][] = [];
  /** Files never change, so each is opened once and verified once. */
  readonly #opened = new Map<string, CountsFile>();
  readonly #verified = new Set<CountsFile>();

  /** The counts files of every job, unopened. */
  static async list(checkpoint: string): Promise<FolderFile[]> {
    const folders = [countsIn(checkpoint), passesIn(checkpoint)];
    return (await Promise.all(folders.map((folder) => folder.list(SAVED_NAME)))).flat();
  }

  /** Summarizes every job. Without `verify`, only the files' footers are checked. */
  static async summarize(
    checkpoint: string,
    { verify, signal }: { verify: boolean; signal?: AbortSignal },
  ): Promise<{ jobs: JobSummary[]; problems: PairmillError[] }> {
    const { files, problems } = await countsIn(checkpoint).openEach(SAVED_NAME, async (stored) => {
      const file = await openCounts(stored);
      if (verify) await verifyBlocks(file, signal);
      return file;
    });
    const keyIn = ({ location }: CountsFile): string => nameOf(folderOf(location));
    const jobs = [...new Set(files.map(keyIn))].map((key) => {
      const own = files.filter((file) => keyIn(file) === key);
      const covers = own.flatMap((file) => [...file.covers]);
      const inputs = [...new Set(covers.map(({ location, path }) => location ?? path))].sort();
      return { key, words: own[0].words, fileCount: own.length, inputs, totals: sumTotals(own) };
    });
    return { jobs, problems };
  }

  constructor(checkpoint: string, job: Job) {
    this.job = job;
    this.checkpoint = new Folder(checkpoint);
    this.folder = (job.pass ? passesIn : countsIn)(checkpoint).child(keyOf(job));
  }

  async isEmpty(): Promise<boolean> {
    return (await this.folder.list(SAVED_NAME)).length === 0;
  }

  /** Picks intact, current files that cover parts of the plan's files, and no part twice. */
  async pick(plan: Plan, { reporter, signal }: LocalRun, options: PickOptions = {}): Promise<void> {
    const { prune = false, verify = true, filter, onRead } = options;
    const remove = async (location: string): Promise<void> => {
      if (prune) await this.folder.discard(location);
    };
    // Another run may delete a file at any time, and files of a later version are left alone.
    const skip = async (location: string, error: unknown): Promise<undefined> => {
      signal?.throwIfAborted();
      if (!(error instanceof PairmillError)) throw error;
      if (error.code === "CORRUPT_FILE") await remove(location);
      else if (!(await this.folder.stat(location))) return;
      reporter.say("warning", `${error.message}; its text will be counted again`);
    };

    const indexOf = matcher(plan.files, this.job.words, usesPaths(this.job.steps));
    const candidates: CountsFile[] = [];
    for (const stored of await this.folder.list(/^/)) {
      signal?.throwIfAborted();
      const { location } = stored;
      if (isAbandoned(stored)) await remove(location);
      if (!SAVED_NAME.test(nameOf(location))) continue;
      const file =
        this.#opened.get(location) ??
        (await openCounts(stored).then(withPackedCovers, (error) => skip(location, error)));
      if (!file || filter?.(file) === false) continue;
      if (file.covers.every((cover) => indexOf(cover) >= 0)) candidates.push(file);
      else if (prune && (await isOutdated(file))) await remove(location);
    }

    const covered = new Array<Range[]>(plan.files.length).fill([]);
    [this.files, this.#covered] = [[], covered];
    for (const file of bestFirst(candidates)) {
      if (file.covers.some((cover) => overlap(cover.ranges, covered[indexOf(cover)]))) {
        await remove(file.location);
        continue;
      }
      try {
        if (verify && !this.#verified.has(file)) await verifyBlocks(file, signal, onRead);
        if (verify) this.#verified.add(file);
      } catch (error) {
        await skip(file.location, error);
        continue;
      }
      this.#opened.set(file.location, file);
      const covers = new PackedList<Coverage>();
      this.files.push({ ...file, covers });
      for (const cover of file.covers) {
        const index = indexOf(cover);
        // An earlier run may have known the file by its path from another folder.
        covers.push({ ...cover, path: plan.files.get(index).path });
        const ranges = unite([...covered[index], ...cover.ranges]);
        covered[index] = isWhole(ranges) ? WHOLE : ranges;
      }
    }
  }

  /** What the picked files leave uncovered of that plan, or of some of its shards. */
  missing(plan: Plan): PackedList<Task> {
    return missingTasks(plan, this.#covered);
  }

  /** The picked files' names, in groups to `merge`. Empty once one merge can read them all. */
  groupsToMerge(minGroups: number): string[][] {
    if (this.files.length <= FAN_IN) return [];
    const names = this.files.map(({ location }) => nameOf(location));
    return groupsOf(names.sort(), minGroups);
  }

  /** Replaces files with their sum. If one is gone or corrupt, the next `pick` shows the gap. */
  async merge(names: readonly string[], run: LocalRun): Promise<void> {
    const { folder } = this;
    const locations = [...new Set(names)].map((name) => folder.locationOf(name));
    try {
      const files = await Promise.all(locations.map(readCountsInfo));
      checkOverlaps(files);
      const target = { folder: folder.location, durable: true, replaces: () => true };
      await mergeGroups([files], { ...target, phase: "write" }, run);
    } catch (error) {
      run.signal?.throwIfAborted();
      const isLeft = await Promise.all(locations.map((location) => this.#keepIfIntact(location)));
      if (!isLeft.includes(false)) throw error;
    }
  }

  /** Deletes a file if it is corrupt, and says whether it is still there. */
  async #keepIfIntact(location: string): Promise<boolean> {
    try {
      await verifyBlocks(await readCountsInfo(location));
    } catch (error) {
      if (error instanceof PairmillError && error.code === "CORRUPT_FILE")
        await this.folder.discard(location);
    }
    return (await this.folder.stat(location)) !== undefined;
  }
}

const countsIn = (checkpoint: string): Folder => new Folder(checkpoint).child("counts");
/** The words of a pass's counts are token ids, so they are kept apart from those of text. */
const passesIn = (checkpoint: string): Folder => new Folder(checkpoint).child("passes");

async function verifyBlocks(
  file: CountsFile,
  signal?: AbortSignal,
  onRead?: () => void,
): Promise<void> {
  for await (const _ of readBlocks(file, onRead)) signal?.throwIfAborted();
}
