import { createReadStream, fstatSync, open } from "node:fs";
import { Socket } from "node:net";
import { addAbortSignal, type Readable } from "node:stream";
import { promisify } from "node:util";
import { isMainThread } from "node:worker_threads";
import { PairmillError } from "@pairmill/core";
import { systemError } from "./local/system-error.ts";
import { systemPath } from "./local/system-path.ts";
import { STDIN, schemeOf } from "./location.ts";
import { storageFor } from "./storage-for.ts";

/** The bytes of stdin, a named pipe, a device or a URL of unknown size, as they come. */
export async function* pipeBytes(
  location: string,
  signal?: AbortSignal,
): AsyncGenerator<Uint8Array> {
  if (schemeOf(location)) return yield* storageFor(location).get(location);
  // A worker's `process.stdin` is empty, which would pass for an input with no text.
  if (location === STDIN && !isMainThread) {
    throw new PairmillError("UNSUPPORTED", "stdin cannot be read from a worker thread", {
      hint: "call Pairmill from the main thread, or give it a file",
    });
  }
  try {
    const stream = location === STDIN ? process.stdin : await openPipe(location);
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (error) {
    signal?.throwIfAborted();
    throw systemError("read", location, error);
  }
}

async function openPipe(path: string): Promise<Readable> {
  const fd = await promisify(open)(systemPath(path), "r");
  // A file stream would wait in a thread that cannot be stopped, and keep the process from exiting.
  if (fstatSync(fd).isFIFO()) return new Socket({ fd, readable: true, writable: false });
  return createReadStream(path, { fd });
}
