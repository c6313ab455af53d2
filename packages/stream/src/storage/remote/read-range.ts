import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { changedFile } from "../changed-file.ts";
import { DEFAULT_CHUNK_BYTES } from "../storage.ts";
import { hasStatus, RequestError } from "./request-error.ts";
import { backOff, type Retrying } from "./retry.ts";
import { bodyOf } from "./send.ts";

/** A file on a server. */
export interface RemoteFile extends Retrying {
  location: string;
  /** The version that it must have, or its size if it has none. Default: that of the first response. */
  version: string | undefined;
  /** One attempt at a GET with this `Range`, and the version in its response, if it has one. */
  open(range: string): Promise<[response: IncomingMessage, version: string | undefined]>;
}

const FILE_END = Number.MAX_SAFE_INTEGER;

/** As `Storage.get`. After a dropped connection, it asks for the rest of the same version. */
export async function* readRange(
  file: RemoteFile,
  start: number = 0,
  end: number = FILE_END,
  chunkBytes: number = DEFAULT_CHUNK_BYTES,
): AsyncGenerator<Uint8Array> {
  const chunk = Buffer.allocUnsafeSlow(Math.max(0, Math.min(chunkBytes, end - start)));
  let length = 0;
  for await (const packet of packets(file, start, end)) {
    for (let at = 0; at < packet.length; ) {
      const copied = packet.copy(chunk, length, at);
      at += copied;
      length += copied;
      if (length < chunk.length) continue;
      yield chunk;
      length = 0;
    }
  }
  if (length > 0) yield chunk.subarray(0, length);
}

async function* packets(file: RemoteFile, start: number, end: number): AsyncGenerator<Buffer> {
  let position = start;
  let expected = file.version;
  for (let failures = 1; position < end; failures++) {
    let response: IncomingMessage | undefined;
    try {
      let version: string | undefined;
      [response, version] = await file.open(`bytes=${position}-${end < FILE_END ? end - 1 : ""}`);
      const { from, size } = extentOf(response);
      // Without a version, a size is the only sign that two responses are of the same file.
      const found = version ?? size?.toString();
      if (found === undefined && position > start) {
        throw new RequestError(0, "cut short with no way to resume", { isRetryable: false });
      }
      expected ??= found;
      if (found !== expected) throw changedFile(file.location);
      if (!(from <= position)) throw new RequestError(206, "with another range");
      let at = from;
      for await (const packet of bodyOf(response)) {
        if (at >= end) return;
        const wanted = packet.subarray(position - at, end - at);
        at += packet.length;
        position += wanted.length;
        if (wanted.length > 0) failures = 1;
        yield wanted;
      }
      if (size === undefined || position >= Math.min(end, size)) return;
      throw new RequestError(0, "cut short");
    } catch (error) {
      response?.destroy();
      // The range starts past the end: of a file that was longer, if some of it has come.
      if (!hasStatus(error, 416)) await backOff(error, failures, file);
      else if (position > start) throw changedFile(file.location);
      else return;
    }
  }
}

/** Where a response starts, and the file's size. A server that ignores ranges sends all of it. */
export function extentOf({ statusCode, headers }: IncomingMessage): {
  from: number;
  size: number | undefined;
} {
  const [, from, size] =
    statusCode === 206
      ? (/^bytes (\d+)-\d+\/(\d+)?/.exec(headers["content-range"] ?? "") ?? [])
      : ["", "0", headers["content-length"]];
  return { from: Number(from), size: size === undefined ? undefined : Number(size) };
}

/** The ETag, which some servers quote only in headers, or else the second of the last change. */
export function versionOf(etag: string | undefined, modifiedMs: number): string {
  return etag?.replace(/^W\/|"/g, "") || String(Math.floor(modifiedMs / 1000));
}

export function modifiedMsOf(headers: IncomingHttpHeaders): number {
  return Date.parse(headers["last-modified"] ?? "") || 0;
}
