import { once } from "node:events";
import { softLimit } from "@pairmill/stream/options";

/** Without it, V8 reserves 10 GiB of addresses around each WebAssembly memory. */
const FLAG = "--disable-wasm-trap-handler";

/** Under `ulimit -v`, runs the command again with a flag that Node takes only at its start, and exits. */
export async function restartIfAddressesAreLimited(): Promise<void> {
  const { execPath, execArgv, argv, env } = process;
  if (execArgv.includes(FLAG) || env.NODE_OPTIONS?.includes(FLAG)) return;
  if (softLimit("address space") === Number.POSITIVE_INFINITY) return;
  const { spawn } = await import("node:child_process");
  const child = spawn(execPath, [...execArgv, FLAG, ...argv.slice(1)], {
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
