// A stand-in for the Hugging Face Hub, written from huggingface_hub 2.8 (hf_api.py, file_download.py
// and utils/_http.py). hub.test.ts has that client read from it.
import type { ServerResponse } from "node:http";
import { onTestFinished, vi } from "vitest";
import { hashOf, listen, type Request, sendFile } from "./loopback.ts";

export type Files = Record<string, string | Uint8Array>;

interface HubOptions {
  /** Whether requests fail as often as `FAULT_PERIODS` says. */
  isFaulty?: boolean;
  /** Who may do without `TOKEN`: everyone, those who only list, or nobody. */
  access?: "public" | "gated" | "private";
}

export const TOKEN = "hf_hush";
/** Each fault strikes at every so many of its chances, so a test meets them all in any order. */
const FAULT_PERIODS = { "429": 7, "5xx": 11, "hang-up": 13, cut: 5, expired: 17 };
const PAGE_ENTRIES = 3;
/** These are kept in Git, and the rest behind signed links on another host. */
const IN_GIT = /\.(md|json|jinja)$/;
const API =
  /^\/api\/(?:models\/|(?=datasets\/))((?:datasets\/)?[^/]+\/[^/]+)(?:\/(revision|tree)\/([^/]+)(?:\/([^/]+))?)?$/;
const RESOLVE = /^\/((?:datasets\/)?[^/]+\/[^/]+)\/(resolve)\/([^/]+)\/(.+)$/;

/** Serves repositories, named as `datasets/OWNER/NAME` or `OWNER/NAME`, and sets `HF_ENDPOINT`. */
export async function serveHub(repositories: Record<string, Files>, options: HubOptions = {}) {
  const { isFaulty = false, access = "public" } = options;
  const revisions = new Map<string, { sha: string; files: Files }>();
  const blobs = new Map<string, string | Uint8Array>();
  const faults: string[] = [];
  const chances = new Map<string, number>();
  let signature = 0;

  function commit(repository: string, files: Files, branch = "main"): string {
    const sha = hashOf("sha1", `${revisions.size}`);
    for (const name of [branch, sha]) revisions.set(`${repository}@${name}`, { sha, files });
    return sha;
  }

  function strikes(fault: keyof typeof FAULT_PERIODS): boolean {
    const chance = (chances.get(fault) ?? 0) + 1;
    chances.set(fault, chance);
    return isFaulty && chance % FAULT_PERIODS[fault] === 0 && faults.push(fault) > 0;
  }

  function fails(response: ServerResponse): unknown {
    if (strikes("429")) return response.writeHead(429, { "retry-after": "0" }).end();
    if (strikes("5xx")) return response.writeHead(500 + 2 * (faults.length % 3)).end();
    return strikes("hang-up") && response.destroy();
  }

  const cdn = await listen((request, response) => {
    const { pathname, searchParams } = new URL(request.url, cdn.origin);
    if (strikes("expired")) signature++;
    if (searchParams.get("Signature") !== `hush${signature}`) return response.writeHead(403).end();
    const content = blobs.get(pathname.slice(1)) ?? "";
    return fails(response) || sendFile(request, response, content, { isCut: strikes("cut") });
  });

  const hub = await listen((request, response) => {
    if (fails(response)) return;
    const refuse = (status: number, code: string) =>
      response.writeHead(status, { "x-error-code": code }).end();
    const url = new URL(request.url, hub.origin);
    const [, repository, action = "revision", ...rest] =
      API.exec(url.pathname) ?? RESOLVE.exec(url.pathname) ?? [];
    const [revision, path] = [rest[0] ?? "main", rest[1] ?? ""].map(decodeURIComponent);
    const isKnown = request.headers.authorization === `Bearer ${TOKEN}`;
    if (!(repository in repositories) || (access === "private" && !isKnown)) {
      return refuse(isKnown ? 404 : 401, "RepoNotFound");
    }
    const found = revisions.get(`${repository}@${revision}`);
    if (!found) return refuse(404, "RevisionNotFound");
    const { sha, files } = found;
    if (action === "revision") return response.end(JSON.stringify({ id: repository, sha }));
    if (action === "tree") {
      const entries = treeOf(files, path, /true/i.test(`${url.searchParams.get("recursive")}`));
      return entries.length > 0 ? sendPage(url, response, entries) : refuse(404, "EntryNotFound");
    }
    if (access === "gated" && !isKnown) return refuse(401, "GatedRepo");
    response.setHeader("x-repo-commit", sha);
    return path in files
      ? resolve(request, response, path, files[path])
      : refuse(404, "EntryNotFound");
  });

  function resolve(
    request: Request,
    response: ServerResponse,
    path: string,
    content: Files[string],
  ) {
    const { oid, size, lfs } = entryOf(path, content);
    if (!lfs) return sendFile(request, response, content, { etag: oid });
    blobs.set(lfs.oid, content);
    const location = `${cdn.origin}/${lfs.oid}?Signature=hush${signature}`;
    response.writeHead(302, { location, "x-linked-etag": `"${lfs.oid}"`, "x-linked-size": size });
    response.end();
  }

  for (const [repository, files] of Object.entries(repositories)) commit(repository, files);
  const variables = { HF_ENDPOINT: hub.origin, HF_TOKEN: "", HF_TOKEN_PATH: "/dev/null" };
  for (const [name, value] of Object.entries(variables)) vi.stubEnv(name, value);
  onTestFinished(() => void vi.unstubAllEnvs());
  return { ...hub, cdn, variables, faults, commit, expireLinks: () => void signature++ };
}

function entryOf(path: string, content: Files[string]) {
  const bytes = Buffer.from(content);
  const size = bytes.length;
  const oid = hashOf("sha1", Buffer.concat([Buffer.from(`blob ${size}\0`), bytes]));
  const lfs = { oid: hashOf("sha256", bytes), size, pointerSize: 130 };
  return { type: "file", path, size, oid, lfs: IN_GIT.test(path) ? undefined : lfs };
}

function treeOf(files: Files, folder: string, isDeep: boolean): object[] {
  const entries = new Map<string, object>();
  const depth = folder === "" ? 0 : folder.split("/").length;
  for (const [file, content] of Object.entries(files)) {
    if (folder !== "" && !file.startsWith(`${folder}/`)) continue;
    const parts = file.split("/");
    for (let end = depth + 1; end <= (isDeep ? parts.length : depth + 1); end++) {
      const path = parts.slice(0, end).join("/");
      const directory = { type: "directory", path, size: 0, oid: hashOf("sha1", path) };
      entries.set(path, path === file ? entryOf(path, content) : directory);
    }
  }
  return [...entries.values()];
}

function sendPage(url: URL, response: ServerResponse, entries: object[]): void {
  const start = Number(url.searchParams.get("cursor"));
  const end = start + PAGE_ENTRIES;
  url.searchParams.set("cursor", `${end}`);
  if (end < entries.length) response.setHeader("link", `<${url}>; rel="next"`);
  response.end(JSON.stringify(entries.slice(start, end)));
}
