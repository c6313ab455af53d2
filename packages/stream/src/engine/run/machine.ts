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
const ADDRESSES = { main: 1536 * MiB, thread: 1024 * MiB };
/** How many kernels the main thread may have at once, and another. */
const KERNELS = { main: 4, thread: 2 };
/** V8 reserves the most that a kernel may grow to, so under `ulimit -v` each gets this share of the limit. */
const KERNEL_SHARE = 1 / 16;
const MAX_KERNEL_BYTES = 4096 * MiB;
/** Every run holds at least this much outside its kernels. */
const NODE_BYTES = 96 * MiB;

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
  return Math.floor(MEMORY_SHARE * leastOf([free, ...ofCgroups, ...ofSlurm]));
}

/** The largest budget under `ulimit -v`: one that no kernel can outgrow its addresses in. */
export function mostMemory(root = "/"): number {
  return Math.floor(KERNEL_SHARE * softLimit("address space", root)) + NODE_BYTES;
}

/** The flags that Node needs to stay within `ulimit -v`. There are none without that limit. */
export function addressFlags(root = "/"): string[] {
  const limit = softLimit("address space", root);
  if (limit === Number.POSITIVE_INFINITY) return [];
  // The trap handler needs 10 GiB of addresses around each kernel's memory.
  const pages = Math.floor(kernelBytes(limit) / 2 ** 16);
  return ["--disable-wasm-trap-handler", `--wasm-max-mem-pages=${pages}`];
}

function kernelBytes(addresses: number): number {
  return Math.min(MAX_KERNEL_BYTES, KERNEL_SHARE * addresses);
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
  const addresses = softLimit("address space", root);
  const reserved = (by: "main" | "thread"): number =>
    ADDRESSES[by] + KERNELS[by] * kernelBytes(addresses);
  const byAddresses = (addresses - reserved("main")) / reserved("thread");
  return Math.max(1, Math.floor(Math.min(byFiles, byAddresses)));
}

/** A limit of `ulimit`, or infinity. */
function softLimit(name: "open files" | "address space", root: string): number {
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
