// Servers on loopback that last for one test.
import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

export type Request = IncomingMessage & { url: string; body: Buffer };
/** `count` includes this request. */
export type Handler = (request: Request, response: ServerResponse, count: number) => unknown;

export async function listen(handle: Handler): Promise<{ origin: string; requests: Request[] }> {
  const requests: Request[] = [];
  const server = createServer((message, response) => {
    const chunks: Buffer[] = [];
    message.on("data", (chunk) => chunks.push(chunk));
    message.on("end", () => {
      const request = Object.assign(message, {
        url: `${message.url}`,
        body: Buffer.concat(chunks),
      });
      handle(request, response, requests.push(request));
    });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests };
}

export function hashOf(algorithm: string, content: string | Uint8Array): string {
  return createHash(algorithm).update(content).digest("hex");
}

export interface Sending {
  /** Default: a hash of the content. */
  etag?: string | null;
  hasRanges?: boolean;
  /** Hangs up halfway through the body. */
  isCut?: boolean;
}

/** Answers as a static file server does. */
export function sendFile(
  { headers }: Request,
  response: ServerResponse,
  content: string | Uint8Array,
  { etag = hashOf("md5", content), hasRanges = true, isCut = false }: Sending = {},
): void {
  let body = Buffer.from(content);
  const [, first, last] = (hasRanges && /^bytes=(\d+)-(\d*)$/.exec(`${headers.range}`)) || [];
  if (etag !== null) response.setHeader("etag", `"${etag}"`);
  if (first !== undefined) {
    const [start, end] = [Number(first), Math.min(body.length, last ? Number(last) + 1 : Infinity)];
    if (start >= body.length) return void response.writeHead(416).end();
    response.statusCode = 206;
    response.setHeader("content-range", `bytes ${start}-${end - 1}/${body.length}`);
    body = body.subarray(start, end);
  }
  response.setHeader("content-length", body.length);
  if (isCut) response.write(body.subarray(0, body.length / 2), () => response.socket?.end());
  else response.end(body);
}
