import type { IncomingHttpHeaders } from "node:http";
import { changedFile } from "../changed-file.ts";
import { DEFAULT_CHUNK_BYTES } from "../storage.ts";
import { parseLocation, type S3Object } from "./address.ts";
import { backOff, explain, Fault, hasStatus } from "./fault.ts";
import { bodyOf, open } from "./request.ts";

export async function* get(
  location: string,
  start: number = 0,
  end: number = Number.MAX_SAFE_INTEGER,
  chunkBytes: number = DEFAULT_CHUNK_BYTES,
  version?: string,
): AsyncGenerator<Uint8Array> {
  const chunk = Buffer.allocUnsafeSlow(Math.max(0, Math.min(chunkBytes, end - start)));
  let length = 0;
  try {
    for await (const packet of packets(parseLocation(location), start, end, version)) {
      for (let at = 0; at < packet.length; ) {
        const copied = packet.copy(chunk, length, at);
        at += copied;
        length += copied;
        if (length < chunk.length) continue;
        yield chunk;
        length = 0;
      }
    }
  } catch (error) {
    throw explain("read", location, error);
  }
  if (length > 0) yield chunk.subarray(0, length);
}

/** An object's ETag, which some servers quote only in headers. */
export function versionOf(etag: string | undefined, modifiedMs: number): string {
  return etag?.replace(/^W\/|"/g, "") || String(Math.floor(modifiedMs / 1000));
}

export function modifiedMsOf(headers: IncomingHttpHeaders): number {
  return Date.parse(headers["last-modified"] ?? "") || 0;
}

/** After a dropped connection, it asks for the rest of the same version. */
async function* packets(
  object: S3Object,
  start: number,
  end: number,
  version: string | undefined,
): AsyncGenerator<Buffer> {
  let position = start;
  let expected = version;
  for (let failures = 1; position < end; failures++) {
    try {
      const range = `bytes=${position}-${end < Number.MAX_SAFE_INTEGER ? end - 1 : ""}`;
      const response = await open(object, { method: "GET", headers: { range } });
      const { headers } = response;
      const found = versionOf(headers.etag, modifiedMsOf(headers));
      expected ??= found;
      // A server that ignores ranges sends the whole object.
      const [, from = 0, size = headers["content-length"]] =
        /^bytes (\d+)-\d+\/(\d+)$/.exec(headers["content-range"] ?? "") ?? [];
      let at = Number(from);
      if (found !== expected || at > position) {
        response.destroy();
        throw found === expected
          ? new Fault(206, "with another range")
          : changedFile(object.location);
      }
      for await (const packet of bodyOf(response)) {
        if (at >= end) return;
        const wanted = packet.subarray(position - at, end - at);
        at += packet.length;
        position += wanted.length;
        if (wanted.length > 0) failures = 1;
        yield wanted;
      }
      if (size === undefined || position >= Math.min(end, Number(size))) return;
      throw new Fault(0, "cut short");
    } catch (error) {
      // The range starts past the end: of an object that was longer, if some of it has come.
      if (!hasStatus(error, 416)) await backOff(error, failures);
      else if (position > start) throw changedFile(object.location);
      else return;
    }
  }
}
