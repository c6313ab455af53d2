// A file at an http:// or https:// URL. A web server has no listings, so there are no folders.
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { unescape as percentDecode } from "node:querystring";
import { extentOf, modifiedMsOf, readRange, versionOf } from "../remote/read-range.ts";
import { explain, hasStatus, RequestError } from "../remote/request-error.ts";
import { withRetries } from "../remote/retry.ts";
import { type Listed, type ListOptions, type StoredFile, UNSEEKABLE } from "../storage.ts";
import { wholeUrl } from "../web-location.ts";
import { listing, openLinked, openUrl, READING, type UrlRequest } from "./open-url.ts";

/** Starts the version of a file that has none. The rest is random, so no saved counts fit it. */
const UNVERSIONED = "unversioned:";

export async function list(location: string, options: ListOptions = {}): Promise<StoredFile[]> {
  const { signal, isOptional } = options;
  // Not HEAD, since a signed URL is signed for one method.
  const request = { ...requestFor(location), range: "bytes=0-0", signal };
  try {
    const { response } = await withRetries(() => openUrl(request), listing(signal));
    response.destroy();
    if (isWebPage(location, response.headers)) {
      throw new RequestError(response.statusCode ?? 0, "with a web page in place of a file", {
        hint: "give the link that downloads the file; a dataset on the Hub is hf://datasets/OWNER/NAME",
      });
    }
    return [fileOf(location, response)];
  } catch (error) {
    // An empty file has no byte 0.
    if (hasStatus(error, 416)) return [{ location, size: 0, version: "empty", modifiedMs: 0 }];
    // A page with a status of 200 may say "not found", and a server that allows no listing says 403.
    if (hasStatus(error, 404, 410) || (isOptional && hasStatus(error, 200, 206, 400, 401, 403)))
      return [];
    throw explain("read", location, error, hintFor);
  }
}

export async function* get(
  location: string,
  start?: number,
  end?: number,
  chunkBytes?: number,
  listed?: Listed,
): AsyncGenerator<Uint8Array> {
  const request = requestFor(location);
  const version = listed?.version.includes(UNVERSIONED)
    ? String(listed.size)
    : listed?.version.replace(UNSEEKABLE, "");
  const open = async (range: string): Promise<[IncomingMessage, string | undefined]> => {
    const { response } = await openLinked({ ...request, range }, listed?.version);
    return [response, versionIn(response.headers)];
  };
  try {
    yield* readRange({ ...READING, location, version, open }, start, end, chunkBytes);
  } catch (error) {
    throw explain("read", location, error, hintFor);
  }
}

function requestFor(location: string): UrlRequest {
  const url = wholeUrl(location);
  const user = percentDecode(`${url.username}:${url.password}`);
  url.username = url.password = "";
  const authorization = `Basic ${Buffer.from(user).toString("base64")}`;
  return user === ":" ? { url } : { url, login: { origin: url.origin, authorization } };
}

/** A sign-in form, a folder's index or a file's preview would otherwise be trained on. */
function isWebPage(location: string, headers: IncomingHttpHeaders): boolean {
  return /^text\/html/i.test(headers["content-type"] ?? "") && !/\.html?$/i.test(location);
}

function fileOf(location: string, response: IncomingMessage): StoredFile {
  const { size } = extentOf(response);
  const modifiedMs = modifiedMsOf(response.headers);
  // With no size, it can only be read to its end, like a pipe.
  if (size === undefined) return { location, size: 0, version: "", modifiedMs };
  const version = versionIn(response.headers) ?? UNVERSIONED + crypto.randomUUID();
  const hasRanges = response.statusCode === 206;
  return { location, size, version: hasRanges ? version : UNSEEKABLE + version, modifiedMs };
}

function versionIn(headers: IncomingHttpHeaders): string | undefined {
  const modifiedMs = modifiedMsOf(headers);
  return headers.etag || modifiedMs ? versionOf(headers.etag, modifiedMs) : undefined;
}

function hintFor({ status }: RequestError): string {
  if (status === 0) return "check the URL, the network and HTTPS_PROXY";
  if (status === 429 || status >= 500) return "run the same command later, to resume";
  if (![400, 401, 403].includes(status)) return "check the URL";
  return "if the link is signed, it may have expired: run again with a new one, to resume; a queue worker needs the whole link among its `roots`";
}
