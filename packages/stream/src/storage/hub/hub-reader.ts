// A repository on the Hugging Face Hub, as a folder. A file's version is the hash of its content,
// so saved counts outlive a commit that leaves the file alone.
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import { openLinked, READING } from "../http/open-url.ts";
import { compareLocations } from "../location.ts";
import { readRange, versionOf } from "../remote/read-range.ts";
import { skippedFolders } from "../remote/skipped-folders.ts";
import type { Listed, ListOptions, StoredFile } from "../storage.ts";
import { commitOf, entriesOf, type TreeEntry } from "./hub-api.ts";
import { type HubPath, parseHubLocation, urlPart } from "./hub-location.ts";
import { explainRefusal, hubRequest } from "./hub-request.ts";

/** Past this many, one deep listing probably takes fewer calls than one for each folder. */
const MAX_FOLDERS_APART = 4;

export async function list(location: string, options: ListOptions = {}): Promise<StoredFile[]> {
  const hub = parseHubLocation(location);
  try {
    const entry = await entryAt(hub, options.signal);
    if (!entry) return [];
    const entries = entry.type === "file" ? [entry] : await filesBelow(hub, options);
    return entries
      .map(({ path, size, hash }) => ({
        location: `${hub.root}/${path}`,
        size,
        version: hash,
        modifiedMs: 0,
      }))
      .sort((a, b) => compareLocations(a.location, b.location));
  } catch (error) {
    throw explainRefusal(location, hub, error);
  }
}

export async function isFolder(location: string): Promise<boolean> {
  const hub = parseHubLocation(location);
  try {
    return (await entryAt(hub))?.type === "directory";
  } catch (error) {
    throw explainRefusal(location, hub, error);
  }
}

export async function* get(
  location: string,
  start?: number,
  end?: number,
  chunkBytes?: number,
  listed?: Listed,
): AsyncGenerator<Uint8Array> {
  const hub = parseHubLocation(location);
  try {
    const commit = await commitOf(hub);
    const repository = `${hub.kind === "datasets" ? "/datasets" : ""}/${hub.repository}`;
    const path = hub.path.split("/").map(urlPart).join("/");
    const request = hubRequest(`${repository}/resolve/${commit}/${path}`);
    const version = listed?.version ?? commit;
    const open = async (range: string): Promise<[IncomingMessage, string]> => {
      const { response, firstHeaders } = await openLinked({ ...request, range }, commit);
      return [response, (listed && hashIn(firstHeaders, version.length)) || version];
    };
    yield* readRange({ ...READING, location, version, open }, start, end, chunkBytes);
  } catch (error) {
    throw explainRefusal(location, hub, error);
  }
}

/** A mirror may serve its own ETags, or another commit than the one asked for. */
function hashIn(headers: IncomingHttpHeaders, length: number): string | undefined {
  const hash = versionOf(headers["x-linked-etag"]?.toString() ?? headers.etag, 0);
  return hash.length === length ? hash : undefined;
}

async function entryAt(hub: HubPath, signal?: AbortSignal): Promise<TreeEntry | undefined> {
  if (hub.path === "") {
    await commitOf(hub, signal);
    return { type: "directory", path: "", size: 0, hash: "" };
  }
  const parent = { ...hub, path: hub.path.replace(/\/?[^/]*$/, "") };
  return (await entriesOf(parent, false, signal)).find(({ path }) => path === hub.path);
}

async function filesBelow(hub: HubPath, options: ListOptions): Promise<TreeEntry[]> {
  const { skip, signal } = options;
  const isWanted = ({ path }: TreeEntry): boolean => !skip?.(`${hub.root}/${path}`);
  const wanted = (await entriesOf(hub, false, signal)).filter(isWanted);
  const folders = wanted.filter(({ type }) => type === "directory");
  if (folders.length > MAX_FOLDERS_APART) {
    const skippedFolderOf = skippedFolders(hub.path ? `${hub.root}/${hub.path}` : hub.root, skip);
    return (await entriesOf(hub, true, signal)).filter(
      (entry) =>
        entry.type === "file" &&
        !skippedFolderOf(`${hub.root}/${entry.path}`) &&
        isWanted(entry) &&
        (options.keeps?.({ location: `${hub.root}/${entry.path}` }) ?? true),
    );
  }
  const files = [wanted.filter(({ type }) => type === "file")];
  for (const { path } of folders) files.push(await filesBelow({ ...hub, path }, options));
  return files.flat();
}
