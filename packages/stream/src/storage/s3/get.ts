import type { IncomingMessage } from "node:http";
import { modifiedMsOf, readRange, versionOf } from "../remote/read-range.ts";
import type { Listed } from "../storage.ts";
import { parseLocation } from "./address.ts";
import { open as openObject } from "./request.ts";
import { explainS3, retrying } from "./s3-error.ts";

export async function* get(
  location: string,
  start?: number,
  end?: number,
  chunkBytes?: number,
  listed?: Listed,
): AsyncGenerator<Uint8Array> {
  const object = parseLocation(location);
  const open = async (range: string): Promise<[IncomingMessage, string]> => {
    const response = await openObject(object, { method: "GET", headers: { range } });
    return [response, versionOf(response.headers.etag, modifiedMsOf(response.headers))];
  };
  try {
    yield* readRange(
      { ...retrying(), location, version: listed?.version, open },
      start,
      end,
      chunkBytes,
    );
  } catch (error) {
    throw explainS3("read", location, error);
  }
}
