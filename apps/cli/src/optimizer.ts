/**
 * Node 20 optimizes a function after a few hundred calls. Code that runs once for each chunk gets
 * there in every thread, and compiling it takes a tenth of a short run's processor time from the
 * kernels. Later versions wait longer by themselves, and lack the flag.
 */
export function delayOptimizingOnThreads(): void {
  if (!process.versions.node.startsWith("20.")) return;
  // Not sooner, since Node stops using its cache of compiled modules once a flag has changed.
  process.once("worker", async () => {
    const { setFlagsFromString } = await import("node:v8");
    setFlagsFromString("--interrupt-budget=600000");
  });
}
