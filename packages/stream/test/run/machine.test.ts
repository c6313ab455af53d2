import { describe, expect, test } from "vitest";
import {
  addressFlags,
  availableCores,
  availableMemory,
  mostMemory,
  mostThreads,
} from "../../src/engine/run/machine.ts";
import { scratchFolder } from "../scratch-folder.ts";

const GiB = 2 ** 30;
const machine = (files, more = {}) => ({
  root: scratchFolder(files),
  platform: "linux",
  env: {},
  cores: 64,
  totalBytes: 512 * GiB,
  freeBytes: 500 * GiB,
  ...more,
});
const limitsOf = (made) => [Math.round(availableMemory(made) / 0.9 / GiB), availableCores(made)];

describe("the limits of a machine", () => {
  test("are the least of all the ancestors' cgroups", () => {
    const slurm = "sys/fs/cgroup/system.slice/slurmstepd.scope";
    const files = {
      "proc/self/cgroup": "0::/system.slice/slurmstepd.scope/job_7/step_0\n",
      [`${slurm}/memory.max`]: `${400 * GiB}\n`,
      [`${slurm}/cpu.max`]: "250000 100000\n",
      [`${slurm}/job_7/memory.max`]: `${8 * GiB}\n`,
      [`${slurm}/job_7/step_0/memory.max`]: "max\n",
      [`${slurm}/job_7/step_0/cpu.max`]: "max 100000\n",
      [`${slurm}/job_8/memory.max`]: `${GiB}\n`,
    };
    expect(limitsOf(machine(files))).toEqual([8, 3]);
  });

  test("are found in version 1 of cgroups, and where a container hides their path", () => {
    const files = {
      "proc/self/cgroup": "5:memory:/slurm/job_7/task_0\n3:cpu,cpuacct:/docker/ab12\n1:pids:/\n",
      "sys/fs/cgroup/memory/memory.limit_in_bytes": "9223372036854771712\n",
      "sys/fs/cgroup/memory/slurm/job_7/memory.limit_in_bytes": `${4 * GiB}\n`,
      "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "400000\n",
      "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000\n",
    };
    expect(limitsOf(machine(files))).toEqual([4, 4]);
    const unlimited = { ...files, "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "-1\n" };
    expect(limitsOf(machine(unlimited))).toEqual([4, 64]);
  });

  test.each([
    [{ SLURM_MEM_PER_NODE: "6144", SLURM_CPUS_PER_TASK: "8" }, [6, 8]],
    [{ SLURM_MEM_PER_CPU: "1024", SLURM_CPUS_ON_NODE: "16" }, [16, 64]],
    [{ SLURM_MEM_PER_NODE: "0" }, [500, 64]],
  ])("are Slurm's where it sets no cgroup: %o", (env, limits) => {
    expect(limitsOf(machine({}, { env }))).toEqual(limits);
  });

  test("do not follow the free memory of macOS", () => {
    const mac = { platform: "darwin", totalBytes: 16 * GiB, freeBytes: 88e6 };
    expect(limitsOf(machine({}, mac))).toEqual([8, 64]);
  });

  test("allow any threads where `ulimit` sets none, and always one", () => {
    const root = (files) =>
      scratchFolder({
        "proc/self/limits": `Max open files   ${files}   ${files}   files\nMax address space   unlimited   unlimited   bytes\n`,
      });
    expect(mostThreads(1, root(1048576))).toBeGreaterThan(1024);
    expect(mostThreads(1, root(20))).toBe(1);
    expect([addressFlags(root(20)), mostMemory(root(20))]).toEqual([[], Infinity]);
  });

  test.each([
    [4, 1, 4096],
    [16, 3, 16384],
    [256, 26, 65536],
  ])("share out a `ulimit -v` of %i GiB", (limit, threads, pages) => {
    const root = scratchFolder({ "proc/self/limits": `Max address space   ${limit * GiB}   0\n` });
    expect(mostThreads(1, root)).toBe(threads);
    expect(addressFlags(root)).toContain(`--wasm-max-mem-pages=${pages}`);
  });
});
