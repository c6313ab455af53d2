import type { CheckpointFolder } from "@pairmill/checkpoint";
import { formatBytes, PairmillError } from "@pairmill/core";
import type { CheckpointingOptions } from "./flags/groups.ts";
import type { Reporter } from "./output/reporter.ts";
import { showPath } from "./output/text.ts";

/** The checkpoint that the flags ask for. Only one that the user named has to work. */
export async function checkpointFor(
  { checkpoint: location, noCheckpoint }: CheckpointingOptions,
  reporter: Reporter,
): Promise<CheckpointFolder | undefined> {
  if (noCheckpoint && location !== undefined) {
    const message = "--checkpoint and --no-checkpoint cannot be used together";
    throw new PairmillError("INVALID_OPTION", message, { hint: "give one of them" });
  }
  if (noCheckpoint) return undefined;
  const { openCheckpoint } = await import("@pairmill/checkpoint");
  try {
    return await openCheckpoint(location);
  } catch (error) {
    if (location !== undefined || !(error instanceof PairmillError)) throw error;
    reporter.event({
      type: "warning",
      message: `${error.message}; going on without a checkpoint`,
      hint: "pass --checkpoint DIR to make this run resumable, or --no-checkpoint",
    });
    return undefined;
  }
}

/** What a run's summary says of its checkpoint, in `--json` and in lines. */
export async function checkpointSummary(
  checkpoint: CheckpointFolder | undefined,
): Promise<{ checkpoint: { location: string; sizeBytes: number } | null; lines: string[] }> {
  if (!checkpoint) return { checkpoint: null, lines: [] };
  const { location } = checkpoint;
  const sizeBytes = await checkpoint.sizeBytes();
  return {
    checkpoint: { location, sizeBytes },
    lines: [`Checkpoint in ${showPath(location)}: ${formatBytes(sizeBytes)}`],
  };
}
