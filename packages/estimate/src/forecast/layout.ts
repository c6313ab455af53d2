import {
  budgetForCounting,
  destinationOf,
  leastCountingMemory,
  type Plan,
  planBytes,
  type ReadNeeds,
  type ResumableRun,
  readerBytes,
  type TrainingPlan,
} from "@pairmill/stream/internal";

/** How a run would share out its counting, as far as that is known before any text is read. */
export interface Layout {
  machines: number;
  /** On each machine. With no workers, the main thread counts. */
  threads: number;
  hasWorkers: boolean;
  /** Whether one thread reads a single stream, and deals it to the others. */
  isDealt: boolean;
  /** The tables that are filled and saved, if neither time nor memory asks for more. */
  tables: number;
  /** For each thread: the most that its table may take, and what its reader takes. */
  tableBytes: number;
  readerBytes: number;
  /** The memory of the process before the run. */
  baseBytes: number;
  /** The least budget that can count at all, if the run's own is below it. */
  shortOf?: number;
  needs: ReadNeeds;
}

/** A guess for before any text is read: a compressed file holds several times its size. */
export function likelyTextBytes({ files }: Plan): number {
  return files.reduce((sum, file) => sum + file.size * (file.length === file.size ? 1 : 4), 0);
}

export async function layOut(
  { job, plan }: Pick<TrainingPlan, "job" | "plan">,
  run: ResumableRun,
  { machines, baseBytes }: Pick<Layout, "machines" | "baseBytes">,
): Promise<Layout> {
  const { files, shards } = plan;
  const bytes = planBytes(plan);
  const hasWorkers = run.resources.isWorthThreads(likelyTextBytes(plan) / machines);
  const isDealt = shards.length === 1 && files[0].length === null;
  const busyMachines = Math.max(1, Math.min(machines, shards.length));
  const tasks = isDealt ? run.resources.threads : Math.ceil(shards.length / busyMachines);
  const wanted = {
    baseBytes,
    threads: hasWorkers ? Math.min(run.resources.threads, tasks) : 1,
    readerBytes: readerBytes(files),
    chunkBytes: run.resources.chunkSize,
    bufferBytes: run.resources.bufferSize,
  };
  const least = leastCountingMemory(wanted);
  // A budget that is too small for anything says nothing of what the run would take.
  const memory = run.resources.memory < least ? Number.POSITIVE_INFINITY : run.resources.memory;
  const shares = budgetForCounting({ ...wanted, memory });

  // A checkpoint keeps groups of files apart, so that a changed file costs only its own group.
  const groupBytes = run.checkpoint ? (await destinationOf(job, plan, run)).groupBytes : bytes;
  const largest = files.reduce((most, file) => Math.max(most, file.size), Math.max(1, groupBytes));
  return {
    machines: busyMachines,
    threads: shares.threads,
    hasWorkers,
    isDealt,
    tables: Math.max(busyMachines * shares.threads, Math.round(bytes / largest)),
    tableBytes: shares.tableBytes,
    readerBytes: wanted.readerBytes,
    baseBytes,
    ...(run.resources.memory < least && { shortOf: least }),
    needs: run.resources.textNeeds(job.words, shares.bufferBytes),
  };
}
