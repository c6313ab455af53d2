import { getEnvironmentData, setEnvironmentData } from "node:worker_threads";

/**
 * State of which each thread gets a copy when it starts. It stays in memory, so it may hold what
 * must reach no plan, message or file.
 */
export function sharedWithThreads<State extends object>(name: string, initial: State): State {
  const key = `pairmill ${name}`;
  const state = (getEnvironmentData(key) as State | undefined) ?? initial;
  setEnvironmentData(key, state);
  return state;
}
