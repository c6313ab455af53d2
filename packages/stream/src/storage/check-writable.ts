import { PairmillError } from "@pairmill/core";
import { temporaryName } from "./local/temporary-file.ts";
import {
  folderOf,
  joinLocation,
  resolveLocation,
  STDIN,
  schemeOf,
  showLocation,
} from "./location.ts";
import { removeAbandoned } from "./remove-abandoned.ts";
import { storageFor } from "./storage-for.ts";

/** Aborts a test write, which the storage then undoes. */
const ABORTED = Symbol("aborted");

/**
 * Checks that an output can be written, before hours of work depend on it. It leaves nothing
 * behind, and removes the half-written files of killed runs.
 */
export async function checkWritable(location: string, kind: "file" | "folder"): Promise<void> {
  if (location === "" || location === STDIN) {
    throw new PairmillError("INVALID_OPTION", `the output cannot be "${location}"`, {
      hint: `name a ${kind}`,
    });
  }
  const output = resolveLocation(location);
  const storage = storageFor(output);
  if (schemeOf(output)) {
    // An upload sends nothing until it is complete, so an aborted one would test nothing.
    const testFile = joinLocation(kind === "file" ? folderOf(output) : output, temporaryName());
    await storage.put(testFile, [new Uint8Array(1)], { durable: false }).catch((error: unknown) => {
      throw renamed(error, testFile, output);
    });
    // The right to write need not come with the right to delete.
    return storage.delete(testFile).catch(() => {});
  }
  if (await storage.isFolder?.(output)) {
    if (kind === "file") throw wrongKind(output, "folder", kind);
  } else {
    // Another rank may have made it a folder in the meantime.
    const existing = (await storage.list(output)).find(({ location }) => location === output);
    if (existing && kind === "folder") throw wrongKind(output, "file", kind);
    // Opening a pipe and closing it again would end its reader's input.
    if (existing?.version === "") return;
  }
  await removeAbandoned(kind === "file" ? folderOf(output) : output);
  const testFile = kind === "file" ? output : joinLocation(output, temporaryName());
  try {
    await storage.put(testFile, oneByteThenStop(), { durable: false });
  } catch (error) {
    if (error !== ABORTED) throw renamed(error, testFile, output);
  }
}

/** The error of the test write, as the error of the output. */
function renamed(error: unknown, testFile: string, output: string): unknown {
  if (!(error instanceof PairmillError)) return error;
  const { code, message, hint, cause } = error;
  const named = message.replace(showLocation(testFile), () => showLocation(output));
  return new PairmillError(code, named, { hint, cause });
}

/** Writing one byte detects a full disk. */
function* oneByteThenStop(): Generator<Uint8Array> {
  yield new Uint8Array(1);
  throw ABORTED;
}

function wrongKind(output: string, found: string, wanted: string): PairmillError {
  const message = `cannot write ${showLocation(output)}: it is a ${found}`;
  return new PairmillError("WRITE_FAILED", message, { hint: `name a ${wanted}` });
}
