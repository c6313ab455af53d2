// A stage takes the narrowest of these that serves it, so its signature says what it may touch.

import type { ReadContext } from "../../corpus/documents/context.ts";
import type { Revisions } from "../../storage/revisions.ts";
import type { Checkpoint } from "./checkpoint.ts";
import type { Reporter } from "./reporter.ts";
import type { Resources } from "./resources.ts";

/** For work that runs on this machine and saves nothing for later. */
export interface LocalRun {
  /** Begins the names of the counts files that the run writes. */
  readonly id: string;
  readonly resources: Resources;
  readonly reporter: Reporter;
  /** The run's own outputs, which folder walks and globs leave out. */
  readonly exclude: string[];
  readonly signal: AbortSignal | undefined;
}

/** For work that saves its progress to the checkpoint, if there is one. */
export interface ResumableRun extends LocalRun {
  /** The commits at which it reads the Hub. A worker adds those of its coordinator. */
  readonly revisions: Revisions;
  readonly checkpoint: Checkpoint | undefined;
  readonly checkpointMs: number;
}

export function readContextOf({ resources, reporter, exclude, signal }: LocalRun): ReadContext {
  const { shardSize, tempDir, staysPacked } = resources;
  const room = resources.room();
  return {
    shardSize,
    tempDir,
    room,
    staysPacked,
    exclude,
    signal,
    say: (...message) => reporter.say(...message),
  };
}
