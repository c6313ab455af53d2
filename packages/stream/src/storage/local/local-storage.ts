import { unlink } from "node:fs/promises";
import type { Storage } from "../storage.ts";
import { get } from "./get.ts";
import { isFolder, list } from "./list.ts";
import { put } from "./put.ts";
import { systemCode, systemError } from "./system-error.ts";

export const localStorage: Storage = { list, get, put, delete: deleteFile, isFolder };

async function deleteFile(location: string): Promise<void> {
  try {
    await unlink(location);
  } catch (error) {
    const code = systemCode(error);
    if (code !== "ENOENT" && code !== "ENOTDIR") throw systemError("delete", location, error);
  }
}
