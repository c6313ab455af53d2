import http, { type Agent, type IncomingMessage } from "node:http";
import https from "node:https";
import { invalidOption } from "@pairmill/core/internal";
import { getProxyForUrl } from "proxy-from-env";
import { systemCode } from "../local/system-error.ts";
import { RequestError } from "./request-error.ts";

export interface Request {
  method: "GET" | "HEAD" | "PUT" | "POST" | "DELETE";
  headers?: Record<string, string>;
  body?: Uint8Array;
  signal?: AbortSignal;
}

export const SILENCE_MS = 30_000;
const MAX_TEXT_BYTES = 32 * 1024 * 1024;

const proxyAgents = new Map<string, Agent>();

/**
 * One request, up to the headers of its response. The body is the bytes as they are stored, which
 * is why this is not `fetch`: that unpacks `Content-Encoding: gzip`, and then ranges mean nothing.
 */
export async function send(url: URL, request: Request): Promise<IncomingMessage> {
  const response = await sendAccepting("identity", url, request);
  const { "x-goog-stored-content-encoding": stored, "content-encoding": sent } = response.headers;
  if (stored !== "gzip" || sent === "gzip") return response;
  // Google Cloud unpacks such an object, and drops its size and ranges, unless gzip is accepted.
  // Other servers would take that as leave to compress, so it is not asked for at first.
  response.destroy();
  return sendAccepting("gzip", url, request);
}

async function sendAccepting(
  encoding: string,
  url: URL,
  { method, headers: own, body, signal }: Request,
): Promise<IncomingMessage> {
  const headers = { ...own, "accept-encoding": encoding, "user-agent": "pairmill" };
  const options = { method, headers, signal, agent: await proxyAgentFor(url), timeout: SILENCE_MS };
  return new Promise((resolve, reject) => {
    const sent = (url.protocol === "https:" ? https : http).request(url, options, resolve);
    sent.on("timeout", () => sent.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
    sent.on("error", (error) => reject(new RequestError(0, systemCode(error))));
    sent.end(body);
  });
}

/** By `HTTPS_PROXY`, `HTTP_PROXY` and `NO_PROXY`. */
export async function proxyAgentFor(url: URL): Promise<Agent | undefined> {
  const proxy = getProxyForUrl(url.href);
  if (!proxy) return undefined;
  const key = `${url.protocol}${proxy}`;
  if (!proxyAgents.has(key)) {
    if (!/^https?:/i.test(proxy) || !URL.canParse(proxy)) {
      throw invalidOption(
        "the proxy in HTTPS_PROXY, HTTP_PROXY or ALL_PROXY is not an HTTP proxy",
        "give one such as http://proxy:3128, or name the server in NO_PROXY",
      );
    }
    const ProxyAgent =
      url.protocol === "https:"
        ? (await import("https-proxy-agent")).HttpsProxyAgent
        : (await import("http-proxy-agent")).HttpProxyAgent;
    proxyAgents.set(key, new ProxyAgent(proxy, { keepAlive: true }));
  }
  return proxyAgents.get(key);
}

export function succeeded({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

export async function* bodyOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* response;
  } catch (error) {
    throw new RequestError(0, systemCode(error));
  }
}

/** The body of a response that should be short, such as a page of a listing. */
export async function textOf(response: IncomingMessage): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bodyOf(response)) {
    length += chunk.length;
    if (length > MAX_TEXT_BYTES)
      throw new RequestError(response.statusCode ?? 0, "at great length");
    chunks.push(chunk);
  }
  return Buffer.concat(chunks).toString();
}
