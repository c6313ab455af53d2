import type { XmlElement } from "@rgrove/parse-xml";
import { compareLocations } from "../location.ts";
import { modifiedMsOf, versionOf } from "../remote/read-range.ts";
import { hasStatus, RequestError } from "../remote/request-error.ts";
import { skippedFolders } from "../remote/skipped-folders.ts";
import type { ListOptions, StoredFile } from "../storage.ts";
import { parseLocation, type S3Object } from "./address.ts";
import { ask } from "./request.ts";
import { explainS3 } from "./s3-error.ts";
import { childrenOf, childText } from "./xml.ts";

interface Page {
  files: StoredFile[];
  /** The token of the next page, if there is one. */
  next: string | undefined;
}

const LAST_CHARACTER = "\u{10ffff}";

export async function list(location: string, options: ListOptions = {}): Promise<StoredFile[]> {
  const object = parseLocation(location);
  try {
    const file = object.key === "" ? undefined : await fileAt(object, options.signal);
    if (file && file.size > 0) return [file];
    // Some tools mark a folder with an empty object of its name.
    const below = await filesBelow(object, options).catch((error: unknown) => {
      if ((file || options.isOptional) && hasStatus(error, 403)) return [];
      throw error;
    });
    return file && below.length === 0 ? [file] : below;
  } catch (error) {
    throw explainS3("read", location, error);
  }
}

/** A bucket may allow either of listing and reading without the other. */
async function fileAt(object: S3Object, signal?: AbortSignal): Promise<StoredFile | undefined> {
  const { location, key } = object;
  try {
    const { headers } = await ask(object, { method: "HEAD", signal });
    const modifiedMs = modifiedMsOf(headers);
    if (/directory/.test(headers["content-type"] ?? "")) return undefined;
    const size = Number(headers["content-length"]);
    if (Number.isNaN(size)) throw new RequestError(200, "without the size of the object");
    return { location, size, version: versionOf(headers.etag, modifiedMs), modifiedMs };
  } catch (error) {
    // The answer to HEAD has no body, so the listing that follows must tell the cause.
    if (hasStatus(error, 400, 404)) return undefined;
    if (!hasStatus(error, 403)) throw error;
  }
  const page = await pageOf(object, { prefix: key, "max-keys": "1" }, signal).catch(() => {});
  return page?.files.find((file) => file.location === location);
}

/** One flat listing, which jumps over the rest of a folder that is skipped. */
async function filesBelow(object: S3Object, options: ListOptions): Promise<StoredFile[]> {
  const prefix = object.key === "" ? "" : `${object.key}/`;
  const top = `s3://${object.bucket}/`;
  const skippedFolderOf = skippedFolders(object.location, options.skip);

  const files = new Map<string, StoredFile>();
  const jumped = new Set<string>();
  for (let from: Record<string, string> | undefined = {}; from; ) {
    const page = await pageOf(object, { prefix, ...from }, options.signal);
    let skipped: string | undefined;
    for (const file of page.files) {
      const { location } = file;
      skipped = skippedFolderOf(location);
      if (skipped || location.endsWith("/") || options.skip?.(location)) continue;
      if (options.keeps?.(file) === false) continue;
      files.set(location, file);
    }
    if (page.next === undefined) from = undefined;
    else if (skipped === undefined || jumped.has(skipped)) {
      from = { "continuation-token": page.next };
    } else {
      jumped.add(skipped);
      from = { "start-after": `${skipped.slice(top.length)}/${LAST_CHARACTER}` };
    }
  }
  return [...files.values()].sort((a, b) => compareLocations(a.location, b.location));
}

async function pageOf(
  object: S3Object,
  asked: Record<string, string>,
  signal?: AbortSignal,
): Promise<Page> {
  const query = { "list-type": "2", "encoding-type": "url", ...asked };
  const answer = await ask(
    { ...object, key: "" },
    { method: "GET", query, signal },
    "ListBucketResult",
  );
  const xml = answer.xml as XmlElement;
  const isEncoded = childText(xml, "EncodingType") === "url";
  const files = childrenOf(xml, "Contents").map((entry) => {
    const text = childText(entry, "Key") ?? "";
    const key = isEncoded ? decodeURIComponent(text.replaceAll("+", " ")) : text;
    const modifiedMs = Date.parse(childText(entry, "LastModified") ?? "") || 0;
    const version = versionOf(childText(entry, "ETag"), modifiedMs);
    const size = Number(childText(entry, "Size"));
    return { location: `s3://${object.bucket}/${key}`, size, version, modifiedMs };
  });
  if (childText(xml, "IsTruncated") !== "true") return { files, next: undefined };
  const next = childText(xml, "NextContinuationToken");
  if (next && next !== asked["continuation-token"]) return { files, next };
  throw new RequestError(200, "with part of a listing and no way to the rest");
}
