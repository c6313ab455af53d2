import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { hasStatus, RequestError } from "../remote/request-error.ts";
import { type Retrying, retryAfterMs } from "../remote/retry.ts";
import { send, succeeded } from "../remote/send.ts";

export interface UrlRequest {
  url: URL;
  range?: string;
  /** An `Authorization` header, and the only origin that gets it. */
  login?: { origin: string; authorization: string };
  signal?: AbortSignal;
}

export interface OpenedUrl {
  response: IncomingMessage;
  /** Where the redirects led. */
  url: URL;
  /** Those of the first response, which may have been a redirect. */
  firstHeaders: IncomingHttpHeaders;
}

const REDIRECTS = [301, 302, 303, 307, 308];
const MAX_REDIRECTS = 10;
const MAX_RENEWALS = 2;
const MAX_LINKS = 4096;
/** With the growing waits between them, these last over a minute. */
const ATTEMPTS = 12;
const ATTEMPTS_AT_NO_SERVER = 4;

export const READING: Retrying = { maxAttempts: () => ATTEMPTS };

/** A server that is not there when it is first looked for is probably a typing mistake. */
export function listing(signal?: AbortSignal): Retrying {
  const isAbsent = ({ code }: RequestError): boolean => /^(ENOTFOUND|ECONNREFUSED)$/.test(code);
  return {
    maxAttempts: (error) => (isAbsent(error) ? ATTEMPTS_AT_NO_SERVER : ATTEMPTS),
    signal,
  };
}

/** One attempt at a GET, through its redirects and up to the headers of a successful response. */
export async function openUrl({
  url: first,
  range,
  login,
  signal,
}: UrlRequest): Promise<OpenedUrl> {
  let firstHeaders: IncomingHttpHeaders | undefined;
  for (let url = first, redirects = 0, renewals = 0; ; redirects++) {
    const headers = {
      ...(range && { range }),
      ...(url.origin === login?.origin && { authorization: login.authorization }),
    };
    const response = await send(url, { method: "GET", headers, signal });
    firstHeaders ??= response.headers;
    if (succeeded(response)) return { response, url, firstHeaders };
    // Reading a short body to its end keeps the connection for the next request.
    if (Number(response.headers["content-length"]) < 65_536)
      response.resume().on("error", () => {});
    else response.destroy();
    const { statusCode: status = 0, headers: answered } = response;
    if (!REDIRECTS.includes(status)) {
      const isElsewhere = url.origin !== first.origin && status < 429;
      // A signed link may expire on its way here, so another is asked for.
      if (isElsewhere && status === 403 && renewals++ < MAX_RENEWALS) {
        url = first;
        continue;
      }
      throw new RequestError(status, answered["x-error-code"]?.toString(), {
        retryAfterMs: retryAfterMs(answered),
        hint: isElsewhere ? `${url.host}, to which it redirects, refused the request` : undefined,
      });
    }
    if (redirects >= MAX_REDIRECTS) throw new RequestError(status, "and redirects without end");
    url = redirectOf(url, status, answered.location);
  }
}

function redirectOf(from: URL, status: number, location = ""): URL {
  const url = location && URL.canParse(location, from) ? new URL(location, from) : undefined;
  if (url && ["https:", from.protocol].includes(url.protocol)) return url;
  throw new RequestError(status, "with a redirect that is not safe to follow", {
    hint: "only redirects to https://, or from http:// to http://, are followed",
  });
}

/** Where files were last redirected to. The Hub limits the rate of its redirects, not of reads. */
const links = new Map<string, Omit<OpenedUrl, "response">>();

/** As `openUrl`, but straight to where this version of the file was, until that link expires. */
export async function openLinked(request: UrlRequest, version = ""): Promise<OpenedUrl> {
  const key = `${version} ${request.url}`;
  const link = version ? links.get(key) : undefined;
  if (link) {
    try {
      return { ...(await openUrl({ ...request, url: link.url })), firstHeaders: link.firstHeaders };
    } catch (error) {
      if (hasStatus(error, 416, 429)) throw error;
      links.delete(key);
      if (!(error instanceof RequestError) || error.isRetryable) throw error;
    }
  }
  const { response, ...found } = await openUrl(request);
  if (links.size === MAX_LINKS) links.clear();
  if (found.url !== request.url) links.set(key, found);
  return { response, ...found };
}
