// A branch on the Hub may move at any time, so a run reads each at the commit that it first saw.
import { sharedWithThreads } from "./shared-with-threads.ts";

/** Commits, by the location of the repository and revision. */
export type Revisions = Record<string, string>;

const state = sharedWithThreads("revisions", { runs: 0, commits: {} as Revisions });

export function pinnedRevisions(): Revisions {
  return state.commits;
}

/**
 * Starts a run, and returns the function that ends it. Runs that overlap share their commits, and
 * one that starts alone looks them up afresh.
 */
export function pinRevisions(): () => void {
  if (state.runs++ === 0) state.commits = {};
  return () => void state.runs--;
}

export async function withPinnedRevisions<Result>(work: () => Promise<Result>): Promise<Result> {
  const unpin = pinRevisions();
  return work().finally(unpin);
}
