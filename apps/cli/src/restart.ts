import { once } from "node:events";
import { addressFlags } from "@pairmill/stream/options";

/** Under `ulimit -v`, runs the command again with flags that Node takes only at its start, and exits. */
export async function restartIfAddressesAreLimited(): Promise<void> {
  const { execPath, execArgv, argv, env } = process;
  const missing = addressFlags().filter((flag) => !execArgv.includes(flag));
  if (missing.length === 0) return;
  const { spawn } = await import("node:child_process");
  const child = spawn(execPath, [...execArgv, ...missing, ...argv.slice(1)], {
    stdio: "inherit",
    // Otherwise malloc reserves 64 MiB for each thread of V8's too.
    env: { MALLOC_ARENA_MAX: "2", ...env },
  });
  for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"] as const) {
    process.on(signal, () => child.kill(signal));
  }
  const [code, signal] = await once(child, "exit");
  if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  process.exit(code ?? 1);
}
