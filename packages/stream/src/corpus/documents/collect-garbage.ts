/** Half of what the memory model allows the main thread to gain in a phase. */
const MAX_GROWTH_BYTES = 16 * 2 ** 20;

let collectedAtBytes = process.memoryUsage.rss();

/**
 * Has V8 free what is no longer used and give the pages back, if the process has grown since the last
 * time. Left to itself V8 waits until its heap has doubled, and a budget would count that as taken.
 */
export async function collectGarbage(): Promise<void> {
  const hasGrown = process.memoryUsage.rss() > collectedAtBytes + MAX_GROWTH_BYTES;
  if (hasGrown) await collectGarbageNow();
}

/** For when much has just been let go. */
export async function collectGarbageNow(): Promise<void> {
  // This is the one way that needs no flag. The session stays inside the process, and opens no port.
  if (!process.features.inspector) return;
  const session = new (await import("node:inspector/promises")).Session();
  session.connect();
  await session.post("HeapProfiler.collectGarbage").finally(() => session.disconnect());
  collectedAtBytes = process.memoryUsage.rss();
}
