import { mkdir, readdir, rm, stat } from "node:fs/promises";
import { join } from "node:path";
import { PairmillError } from "@pairmill/core";
import { messageOf } from "@pairmill/core/internal";
import { isAbandoned, isTemporary, temporaryName } from "./local/temporary-file.ts";
import { showLocation } from "./location.ts";

/** Makes a private folder, and removes those that killed runs left beside it. */
export async function makeTempFolder(
  parent: string,
  hint: string = "pass `tempDir` with a folder that can be written",
): Promise<string> {
  const folder = join(parent, temporaryName());
  try {
    await mkdir(parent, { recursive: true });
    await mkdir(folder, { mode: 0o700 });
  } catch (cause) {
    throw new PairmillError(
      "WRITE_FAILED",
      `cannot keep temporary files in ${showLocation(parent)}: ${messageOf(cause)}`,
      { hint, cause },
    );
  }
  for (const name of await readdir(parent).catch(() => [])) {
    const location = join(parent, name);
    const found = isTemporary(location) ? await stat(location).catch(() => undefined) : undefined;
    // A live run's folder may be days old, so only a dead process counts.
    if (found?.isDirectory() && isAbandoned({ location, modifiedMs: Date.now() }))
      await removeTempFolder(location);
  }
  return folder;
}

export async function removeTempFolder(folder: string): Promise<void> {
  await rm(folder, { recursive: true, force: true }).catch(() => undefined);
}
