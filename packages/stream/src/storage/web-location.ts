// A URL's query and password may be secret, and locations go into checkpoints, traces and messages.
// So a location has neither, and only this process knows the whole URL.
import { createHash } from "node:crypto";
import { invalidOption } from "@pairmill/core/internal";
import { sharedWithThreads } from "./shared-with-threads.ts";

/** The parameter by which S3, CloudFront, Google Cloud or Azure signs a URL. */
const SIGNATURE = /^((x-amz-|x-goog-)?signature|sig)$/i;
/** All that changes when such a URL is signed again. */
const SIGNING =
  /^(x-amz-.+|x-goog-.+|signature|expires|policy|key-pair-id|(aws|google)access(key)?id|s(ig|[eprstv]|ip|pr|k\w+))$/i;
const QUERY_MARK = /^query-[0-9a-f]{16}$/;

const wholeUrls = sharedWithThreads("URLs", new Map<string, string>());
/** A password or a query also serves the files beside a tokenizer, and those below a root. */
const serverUrls = sharedWithThreads("server URLs", new Map<string, string>());

export function isWebUrl(text: string): boolean {
  return /^https?:\/\//i.test(text);
}

/**
 * A query that chooses the file leaves its hash in the place of the user name, as in
 * `https://query-1f2e…@host/download`. A signature leaves nothing, so a new one resumes the run.
 */
export function webLocation(text: string): string {
  if (!URL.canParse(text)) {
    throw invalidOption("an http:// or https:// location is not a valid URL", "check its host");
  }
  const url = new URL(text);
  const names = [...url.searchParams.keys()];
  const isSigned = names.some((name) => SIGNATURE.test(name));
  const choice = [...url.searchParams].filter(([name]) => !(isSigned && SIGNING.test(name)));
  const isLocation = QUERY_MARK.test(url.username);
  let user = isLocation ? `${url.username}@` : "";
  if (choice.length > 0) {
    user = `query-${createHash("sha256").update(JSON.stringify(choice)).digest("hex").slice(0, 16)}@`;
  }
  const location = `${url.protocol}//${user}${url.host}${url.pathname.replace(/\/+$/, "")}`;
  if (isLocation) return location;
  if (url.search || url.username || url.password) wholeUrls.set(location, url.href);
  if (choice.length === 0) url.search = "";
  if (url.search || url.username || url.password) serverUrls.set(serverOf(location), url.href);
  return location;
}

/** The URL that a location was made from, or else one like that of another file on its server. */
export function wholeUrl(location: string): URL {
  const own = wholeUrls.get(location);
  const url = new URL(own ?? serverUrls.get(serverOf(location)) ?? location);
  if (own === undefined) url.pathname = new URL(location).pathname;
  if (!QUERY_MARK.test(url.username)) return url;
  throw invalidOption(
    `the query of ${url.origin}${url.pathname} was not given to this process`,
    "a query may be secret, so it is never sent or stored; give each worker the whole URL among its `roots`",
  );
}

/** Any text, without the user name, password and query that it has if it is a web URL. */
export function withoutSecrets(text: string): string {
  return text.replace(/^(https?:\/\/)(?:[^/?#]*@)?([^?#]*).*/is, "$1$2");
}

function serverOf(location: string): string {
  return location.split("/", 3).join("/");
}
