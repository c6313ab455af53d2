import { appendFileSync } from "node:fs";
import { type FileHandle, mkdir, open, rename, rm, rmdir, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { Content, PutOptions } from "../storage.ts";
import { targetOf } from "./list.ts";
import { systemCode, systemError } from "./system-error.ts";
import { temporaryName } from "./temporary-file.ts";

const MAX_ATTEMPTS = 32;
const HELD = ["EPERM", "EACCES", "EBUSY"];
const MAX_RENAME_WAIT_MS = 6000;

export async function put(
  location: string,
  content: Content,
  options: PutOptions = {},
): Promise<void> {
  options.signal?.throwIfAborted();
  try {
    const existing = await stat(location).catch(() => undefined);
    if (!existing) await replace(location, content, options);
    else if (existing.isFile()) await replace(targetOf(location), content, options);
    // A device or pipe, such as /dev/null, must not be renamed over. A folder fails to open.
    else await write(await open(location, "w"), content, { ...options, durable: false });
  } catch (error) {
    // Failures of `content` and of the signal are the caller's own.
    const fromSystem = error instanceof Error && "syscall" in error;
    throw fromSystem ? systemError("write", location, error) : error;
  }
}

async function replace(path: string, content: Content, options: PutOptions): Promise<void> {
  const { durable = true, signal } = options;
  const folder = dirname(path);
  const temporary = join(folder, temporaryName());
  const made: string[] = [];
  try {
    const file = await create(temporary, made);
    if (options.isOneOfMany) await appendEach(file, temporary, content, durable);
    else await write(file, content, { ...options, durable });
    signal?.throwIfAborted();
    await renameWhenFree(temporary, path);
  } catch (error) {
    // The first failure is the one to report.
    await rm(temporary, { force: true }).catch(() => {});
    for (const each of made) await rmdir(each).catch(() => {});
    throw error;
  }
  if (durable) for (const changed of [path, ...made]) await syncFolder(dirname(changed));
}

/** Holds the file open only while it writes, so that `ulimit -n` allows any number of them. */
async function appendEach(
  created: FileHandle,
  path: string,
  content: Content,
  durable: boolean,
): Promise<void> {
  await created.close();
  for await (const chunk of content) appendFileSync(path, chunk);
  await write(await open(path, "a"), [], { durable });
}

/** On Windows a virus scanner or an indexer may hold a new file for a moment. */
async function renameWhenFree(from: string, to: string): Promise<void> {
  for (let waitMs = 10; ; waitMs *= 2) {
    try {
      return await rename(from, to);
    } catch (error) {
      const isHeld = process.platform === "win32" && HELD.includes(systemCode(error) ?? "");
      if (!isHeld || waitMs > MAX_RENAME_WAIT_MS) throw error;
      await sleep(waitMs);
    }
  }
}

/**
 * Opens a new file, and adds the folders that it made for it to `made`. A process whose write fails
 * removes the folders that it made, perhaps just after this one found them there.
 */
async function create(path: string, made: string[]): Promise<FileHandle> {
  for (let attempt = 1; ; attempt++) {
    try {
      made.unshift(...(await makeFolder(dirname(path))));
      return await open(path, "wx");
    } catch (error) {
      if (systemCode(error) !== "ENOENT" || attempt === MAX_ATTEMPTS) throw error;
    }
  }
}

/** Returns the folders that it made, the innermost first. */
async function makeFolder(folder: string): Promise<string[]> {
  // Not `recursive`, which never returns where a parent exists yet refuses children, as in /proc.
  if (await stat(folder).catch(() => undefined)) return [];
  const made = dirname(folder) === folder ? [] : await makeFolder(dirname(folder));
  try {
    await mkdir(folder);
    return [folder, ...made];
  } catch (error) {
    if (systemCode(error) === "EEXIST") return made;
    for (const each of made) await rmdir(each).catch(() => {});
    throw error;
  }
}

async function write(file: FileHandle, content: Content, options: PutOptions): Promise<void> {
  try {
    for await (const chunk of content) {
      options.signal?.throwIfAborted();
      for (let done = 0; done < chunk.length; ) {
        done += (await file.write(chunk, done)).bytesWritten;
      }
    }
    const start = options.finalStart?.();
    if (start) await file.write(start, 0, start.length, 0);
    if (options.durable) await file.sync();
  } finally {
    await file.close();
  }
}

/** Windows, some network file systems and write-only folders have no way to sync a folder. */
const CANNOT_SYNC = ["EINVAL", "ENOTSUP", "EISDIR", "EPERM", "EACCES"];

async function syncFolder(folder: string): Promise<void> {
  try {
    await write(await open(folder, "r"), [], { durable: true });
  } catch (error) {
    if (!CANNOT_SYNC.includes(systemCode(error) ?? "")) throw error;
  }
}
