import { checkOptions, formatBytes, messageOf } from "@pairmill/core/internal";
import { checkWritable } from "../storage/check-writable.ts";
import { resolveLocation } from "../storage/location.ts";
import { pinnedRevisions, pinRevisions } from "../storage/revisions.ts";
import type { ClusterRun } from "./count/cluster.ts";
import { Reporter } from "./run/reporter.ts";
import { Resources } from "./run/resources.ts";
import { RUN_OPTIONS, type RunOptions } from "./run-options.ts";

/** Checks the options and runs some work. Then writes the trace and removes temporary files. */
export async function withRun<Result>(
  options: RunOptions,
  work: (run: ClusterRun) => Promise<Result>,
): Promise<Result> {
  const { checkpoint, cluster, allowPartial = false, signal } = options;
  const checked = checkOptions(RUN_OPTIONS, options);
  const resources = new Resources(checked);
  const reporter = new Reporter((event) => options.onProgress?.(event));
  const outputs = [checkpoint?.location, options.trace].filter((output) => output !== undefined);
  const exclude = [...(options.exclude ?? []), ...outputs];
  const id = crypto.randomUUID().slice(0, 8);
  const local = { id, resources, reporter, exclude, signal };
  signal?.throwIfAborted();
  if ((checked.memory ?? 0) > resources.memory) {
    const message = `\`ulimit -v\` lowers the budget to ${formatBytes(resources.memory)}`;
    reporter.say("warning", message, "raise that limit to 16 times `memory`, or lift it");
  }
  const traceFile = cluster?.leads === false ? undefined : options.trace;
  if (traceFile !== undefined) await checkWritable(traceFile, "file");
  const unpin = pinRevisions();
  try {
    const checkpointMs = 1000 * checked.checkpointEvery;
    return await work({
      ...local,
      revisions: pinnedRevisions(),
      checkpoint,
      checkpointMs,
      cluster,
      allowPartial,
    });
  } finally {
    unpin();
    // A failed run gets its trace too, and a trace that cannot be written does not fail the run.
    if (traceFile !== undefined) {
      await reporter.trace
        .write(resolveLocation(traceFile))
        .catch((error) => reporter.say("warning", messageOf(error)));
    }
    await resources.release();
  }
}
