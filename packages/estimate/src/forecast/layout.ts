import { layOutCounting, type Plan, planBytes, type ResumableRun } from "@pairmill/stream/internal";
import type { PlannedRun } from "./sizes.ts";

type CountingLayout = ReturnType<typeof layOutCounting>;

/** How a run would divide its counting, as far as that is known before any text is read. */
export interface Layout extends CountingLayout {
  /** The machines that have something to count. */
  machines: number;
  cores: number;
  /** Whether one thread of each machine reads all its text, and fans it out to the others. */
  isFannedOut: boolean;
  /** The tables that are filled and saved, unless periodic saves or spills add more. */
  tables: number;
  /** The memory of the process before the run. */
  baseBytes: number;
}

/** A guess for before any text is read: a compressed file holds several times its size. */
export function likelyTextBytes({ files }: Plan): number {
  return files.reduce((sum, file) => sum + file.size * (file.length === file.size ? 1 : 4), 0);
}

export function layOut(planned: PlannedRun, { resources, checkpoint }: ResumableRun): Layout {
  const { job, plan, settings, baseBytes } = planned;
  const { vocabSize, superwords } = settings.learning;
  resources.expectLearning({ vocabSize, superwords: superwords ?? 0 });
  const machines = Math.max(1, Math.min(planned.machines, plan.shards.length));
  // An evenly spaced selection of the shards stands for one machine's share.
  const tasks = plan.shards
    .filter((_, index) => index % machines === 0)
    .map(({ file, range, bytes }) => ({ file: plan.files.get(file), ranges: [range], bytes }));
  const within = (memory: number): CountingLayout =>
    layOutCounting(job, plan, tasks, resources, { memory, baseBytes });
  // A budget that is too small to count at all says nothing of what the run would take.
  const unlimited = within(Number.POSITIVE_INFINITY);
  const layout = resources.memory < unlimited.minMemory ? unlimited : within(resources.memory);

  // A checkpoint saves each group of files separately, so each group fills a table.
  const groupBytes = plan.files.reduce((max, { size }) => Math.max(max, size), layout.groupBytes);
  const groups = checkpoint ? Math.round(planBytes(plan) / Math.max(1, groupBytes)) : 1;
  const tables = Math.max(machines * layout.threads, groups);
  const isFannedOut = tasks.length > 0 && layout.fannedOut.length === tasks.length;
  const minMemory = layout.minMemory + resources.rereadBytes;
  return { ...layout, minMemory, machines, cores: resources.cores, isFannedOut, tables, baseBytes };
}
