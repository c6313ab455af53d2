// What this process may use of its machine. Node sees only its own cgroup's memory, and a scheduler
// usually sets its limits on a parent.
import { readFileSync } from "node:fs";
import { availableParallelism, freemem, totalmem } from "node:os";
import { join } from "node:path";

/** What the limits are read from. Tests make one up. */
export interface Machine {
  /** The folder that holds `proc` and `sys`. */
  root: string;
  platform: string;
  env: Record<string, string | undefined>;
  cores: number;
  totalBytes: number;
  /** With what this process holds already. */
  freeBytes: number;
}

const MiB = 2 ** 20;
/** Of what a limit allows, the rest is left to the page cache and to other processes. */
const MEMORY_SHARE = 0.9;
/** The descriptors of the main thread, which surveys and adds up many files at once, and of another. */
const FILES = { main: 112, thread: 12 };
/** The address space that V8 and malloc reserve for the main thread, and for another. */
const ADDRESSES = { main: 3072 * MiB, thread: 1024 * MiB };

function thisMachine(): Machine {
  const { platform, env } = process;
  const memory = { totalBytes: totalmem(), freeBytes: freemem() + process.memoryUsage.rss() };
  return { root: "/", platform, env, cores: availableParallelism(), ...memory };
}

export function availableMemory(machine: Machine = thisMachine()): number {
  const { env, platform, totalBytes, freeBytes } = machine;
  // macOS fills its memory with caches, and counts none of them as free.
  const free = platform === "darwin" ? Math.max(freeBytes, totalBytes / 2) : freeBytes;
  const ofCgroups = cgroupFolders(machine, "memory").flatMap((folder) =>
    ["memory.max", "memory.high", "memory.limit_in_bytes"].map((name) => textOf(folder, name)),
  );
  const perCpu = Number(env.SLURM_MEM_PER_CPU) * Number(env.SLURM_CPUS_ON_NODE);
  const ofSlurm = [Number(env.SLURM_MEM_PER_NODE) * MiB, perCpu * MiB];
  const addresses = softLimit("address space", machine.root);
  return Math.floor(MEMORY_SHARE * leastOf([free, ...ofCgroups, ...ofSlurm, addresses / 2]));
}

export function availableCores(machine: Machine = thisMachine()): number {
  const quotas = cgroupFolders(machine, "cpu").flatMap((folder) => {
    const [quota, period] = textOf(folder, "cpu.max").split(" ").map(Number);
    const [oldQuota, oldPeriod] = ["quota", "period"].map((each) =>
      Number(textOf(folder, `cpu.cfs_${each}_us`)),
    );
    return [quota / period, oldQuota / oldPeriod];
  });
  return Math.ceil(leastOf([machine.cores, ...quotas, machine.env.SLURM_CPUS_PER_TASK]));
}

/** The most threads that `ulimit -n` and `ulimit -v` leave room for, each with `openFiles` of its own. */
export function mostThreads(openFiles = 1, root = "/"): number {
  const byFiles = (softLimit("open files", root) - FILES.main) / (FILES.thread + openFiles);
  const byAddresses = (softLimit("address space", root) - ADDRESSES.main) / ADDRESSES.thread;
  return Math.max(1, Math.floor(Math.min(byFiles, byAddresses)));
}

/** A limit of `ulimit`, or infinity. */
export function softLimit(name: "open files" | "address space", root = "/"): number {
  const found = new RegExp(`^Max ${name} +(\\d+)`, "m").exec(textOf(root, "proc/self/limits"));
  return leastOf([found?.[1]]);
}

/** On Linux, `maxRSS` starts at the size of the process that started this one. */
export function peakMemoryBytes(): number {
  const own = /^VmHWM:\s+(\d+)/m.exec(textOf("/", "proc/self/status"));
  return 1024 * (own ? Number(own[1]) : process.resourceUsage().maxRSS);
}

/** This process's cgroup and all its ancestors, in version 2 and in version 1 of cgroups. */
function cgroupFolders({ root }: Machine, controller: "memory" | "cpu"): string[] {
  const lines = textOf(root, "proc/self/cgroup").matchAll(/^\d+:([^:]*):(.*)$/gm);
  return [...lines].flatMap(([, controllers, path]) => {
    if (controllers && !controllers.split(",").includes(controller)) return [];
    const top = join(root, "sys/fs/cgroup", controllers && controller);
    const names = path.split("/");
    return names.map((_, depth) => join(top, ...names.slice(0, depth + 1)));
  });
}

/** Empty where the system has no such file. */
function textOf(folder: string, name: string): string {
  try {
    return readFileSync(join(folder, name), "latin1");
  } catch {
    return "";
  }
}

/** "max", -1, 0 and nothing at all are the ways to say that there is no limit. */
function leastOf(limits: (number | string | undefined)[]): number {
  return Math.min(...limits.map(Number).filter((limit) => limit > 0));
}
