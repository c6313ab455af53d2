// The two calls of the Hub's API that reading needs. Not through @huggingface/hub, whose `fetch`
// takes no proxy on Node 20 and would need a second kind of retry.
import { listing, openUrl, type UrlRequest } from "../http/open-url.ts";
import { hasStatus, RequestError } from "../remote/request-error.ts";
import { withRetries } from "../remote/retry.ts";
import { textOf } from "../remote/send.ts";
import { pinnedRevisions, type Revisions } from "../revisions.ts";
import { type HubPath, urlPart } from "./hub-location.ts";
import { hubRequest } from "./hub-request.ts";

export interface TreeEntry {
  type: "file" | "directory";
  path: string;
  size: number;
  /** The hash of a file's content. */
  hash: string;
}

const COMMIT = /^[0-9a-f]{40}$/;

/** The answers that hold for as long as the revisions stay pinned. */
const answers = new WeakMap<Revisions, Map<string, Promise<unknown>>>();

/** The commit that this run reads the revision at. */
export async function commitOf(hub: HubPath, signal?: AbortSignal): Promise<string> {
  const pinned = pinnedRevisions();
  const pin = pinned[hub.root] ?? "";
  // Another machine may have sent the pin, which must not lead away from a commit that is named.
  if (COMMIT.test(pin) && (pin === hub.revision || !COMMIT.test(hub.revision))) return pin;
  const request = hubRequest(`${apiOf(hub)}/revision/${hub.revision}?expand=sha`);
  const [answer] = await once(request, () => pagesOf({ ...request, signal }));
  const commit = String(Object(answer).sha);
  if (!COMMIT.test(commit)) throw notFromTheHub();
  pinned[hub.root] = commit;
  return commit;
}

/** What lies in a folder, or with `isDeep` anywhere below it. Empty if there is no such folder. */
export async function entriesOf(
  hub: HubPath,
  isDeep: boolean,
  signal?: AbortSignal,
): Promise<TreeEntry[]> {
  const folder = hub.path && `/${urlPart(hub.path)}`;
  const tree = `${apiOf(hub)}/tree/${await commitOf(hub, signal)}${folder}`;
  const request = hubRequest(`${tree}?recursive=${isDeep}&expand=false`);
  return once(request, async () => {
    try {
      return (await pagesOf({ ...request, signal })).flat().map(toEntry);
    } catch (error) {
      // A mirror may not say what is missing, but the repository and the commit are there.
      if (hub.path !== "" && hasStatus(error, 404)) return [];
      throw error;
    }
  });
}

function apiOf({ kind, repository }: HubPath): string {
  return `/api/${kind}/${repository}`;
}

/** Asks once in a run, since the Hub allows only a few hundred calls in five minutes. */
function once<Answer>({ url }: UrlRequest, ask: () => Promise<Answer>): Promise<Answer> {
  const known = answers.get(pinnedRevisions()) ?? new Map<string, Promise<unknown>>();
  answers.set(pinnedRevisions(), known);
  if (!known.has(url.href)) {
    const answer = ask();
    known.set(url.href, answer);
    answer.catch(() => known.delete(url.href));
  }
  return known.get(url.href) as Promise<Answer>;
}

/** The JSON of a response, and of those that its `Link` header leads on to. */
async function pagesOf(request: UrlRequest): Promise<unknown[]> {
  const pages: unknown[] = [];
  const seen = new Set<string>();
  for (let next: URL | undefined = request.url; next; ) {
    if (seen.has(next.href)) throw new RequestError(200, "with a listing that goes in a circle");
    seen.add(next.href);
    const page: UrlRequest = { ...request, url: next };
    next = await withRetries(async () => {
      const { response, url } = await openUrl(page);
      pages.push(parseJson(await textOf(response)));
      const link = /<([^>]+)>\s*;\s*rel="?next\b/.exec(String(response.headers.link))?.[1];
      if (link !== undefined && !URL.canParse(link, url)) throw notFromTheHub();
      return link === undefined ? undefined : new URL(link, url);
    }, listing(request.signal));
  }
  return pages;
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    throw notFromTheHub();
  }
}

function toEntry(value: unknown): TreeEntry {
  const { type, path, size = 0, oid, lfs }: Record<string, unknown> = Object(value);
  // The `oid` of a large file is that of its pointer.
  const hash: unknown = lfs ? Object(lfs).oid : oid;
  const isEntry = typeof path === "string" && typeof size === "number" && typeof hash === "string";
  if (isEntry && (type === "file" || type === "directory")) return { type, path, size, hash };
  throw notFromTheHub();
}

function notFromTheHub(): RequestError {
  return new RequestError(200, "with a page that is not from the Hub");
}
