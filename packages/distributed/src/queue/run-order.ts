// A worker's side of one order. It is idempotent, and safe to stop at any point.
import { formatBytes, PairmillError } from "@pairmill/core";
import {
  countShare,
  fingerprintOf,
  type InputFile,
  JobCounts,
  modulesOf,
  PackedList,
  type ResumableRun,
  showLocation,
} from "@pairmill/stream/internal";
import type { Allowlist } from "./allowlist.ts";
import type { Order } from "./order.ts";

/** Returns the bytes of text that it counted. A retry reuses what earlier attempts saved. */
export async function runOrder(
  order: Order,
  isRetry: boolean,
  allowlist: Allowlist,
  run: ResumableRun,
): Promise<number> {
  const { reporter } = run;
  const sayDone = (what: string): void =>
    reporter.say("note", `${what} in ${reporter.summary().seconds.toFixed(1)}s`);
  await allowlist.checkLocation(order.checkpoint);
  const saved = new JobCounts(order.checkpoint, order.job);
  await allowlist.checkLocation(saved.folder.location);
  if (order.kind === "merge") {
    for (const name of order.names) await allowlist.checkLocation(saved.folder.locationOf(name));
    await saved.merge(order.names, run);
    sayDone(`Merged ${order.names.length} counts files`);
    return 0;
  }

  for (const url of modulesOf(order.job)) await allowlist.checkModule(url);
  for (const [root, commit] of Object.entries(order.revisions ?? {})) {
    run.revisions[root] = String(commit);
  }
  const files: InputFile[] = [];
  for (const file of order.files) {
    files.push(await localCopy(file, allowlist));
    // This tells the watchdog that the order is not stuck.
    reporter.progress("count", 0, null);
  }
  const share = { files: new PackedList(files), shards: new PackedList(order.shards), notes: [] };
  const options = { saved, reuse: isRetry, groupsFiles: false };
  const { freshBytes } = await countShare(order.job, share, run, options);
  sayDone(`Counted ${formatBytes(freshBytes)}`);
  return freshBytes;
}

/** The file as this machine sees it, which must be what the coordinator saw. */
async function localCopy(file: InputFile, allowlist: Allowlist): Promise<InputFile> {
  const { location, size, fingerprint } = file;
  const root = await allowlist.checkLocation(location);
  const stored = await root.stat(location);
  const own = stored?.size === size && { ...file, version: stored.version };
  if (own && own.version !== "" && (await fingerprintOf(own)) === fingerprint) return own;
  const problem = stored ? "is not the file that the coordinator saw" : "is not there";
  throw new PairmillError("MISMATCH", `${showLocation(location)} ${problem}`, {
    hint: "give every machine the same corpus at the same location",
  });
}
