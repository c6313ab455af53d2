import type { Room } from "./room.ts";

/** What planning and reading need of the run that they are part of. */
export interface ReadContext {
  /** The stored bytes of a shard, where the file can be seeked. Default: 8 MiB. */
  shardSize?: number;
  /** Files and folders that folder walks and globs leave out: the run's own outputs. */
  exclude?: readonly string[];
  /** Where a table that cannot be seeked is copied to. Default: the system's temporary folder. */
  tempDir?: string;
  /** What planning may hold. Default: no limit. */
  room?: Room;
  /** Whether the run holds no object for each file, so that only planning needs room for them. */
  staysPacked?: boolean;
  signal?: AbortSignal;
  say?(type: "note" | "warning", message: string, hint?: string): void;
}
