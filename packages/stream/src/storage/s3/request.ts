import { createHash } from "node:crypto";
import http, { type IncomingHttpHeaders, type IncomingMessage } from "node:http";
import https from "node:https";
import type { XmlElement } from "@rgrove/parse-xml";
import { AwsV4Signer } from "aws4fetch";
import { systemCode } from "../local/system-error.ts";
import { credentials, defaultRegion, isRegion, type S3Object, urlOf } from "./address.ts";
import { backOff, Fault } from "./fault.ts";
import { rootOf, textOf } from "./xml.ts";

export interface Request {
  method: "GET" | "HEAD" | "PUT" | "POST" | "DELETE";
  query?: Record<string, string>;
  headers?: Record<string, string>;
  body?: Uint8Array;
  signal?: AbortSignal;
}

export interface Answer {
  headers: IncomingHttpHeaders;
  xml: XmlElement | undefined;
}

const SILENCE_MS = 30_000;
const MAX_ANSWER_BYTES = 16 * 1024 * 1024;

/** The regions that servers have named for buckets. */
const regions = new Map<string, string>();
const signingKeys = new Map<string, ArrayBuffer>();

/** A request with a short answer, tried until it succeeds. `root` names the XML that it must be. */
export async function ask(object: S3Object, request: Request, root?: string): Promise<Answer> {
  for (let failures = 1; ; failures++) {
    try {
      const response = await open(object, request);
      const xml = await xmlOf(response);
      // Finishing an upload can fail after the status line has said 200.
      if (xml?.name === "Error") throw new Fault(200, textOf(xml, "Code"));
      if (root && xml?.name !== root) throw new Fault(200, "with a page that is not from S3");
      return { headers: response.headers, xml };
    } catch (error) {
      await backOff(error, failures, request.signal);
    }
  }
}

/** One try, up to the headers of a successful answer. */
export async function open(object: S3Object, request: Request): Promise<IncomingMessage> {
  const region = regions.get(object.bucket) ?? defaultRegion();
  let response = await send(object, region, request);
  const named = response.headers["x-amz-bucket-region"];
  if (!succeeded(response) && isRegion(named) && named !== region) {
    response.destroy();
    regions.set(object.bucket, named);
    response = await send(object, named, request);
  }
  if (succeeded(response)) return response;
  const xml = await xmlOf(response);
  throw new Fault(response.statusCode ?? 0, xml && textOf(xml, "Code"));
}

export async function* bodyOf(response: IncomingMessage): AsyncGenerator<Buffer> {
  try {
    yield* response;
  } catch (error) {
    throw new Fault(0, systemCode(error));
  }
}

/** Not through `fetch`, which would unpack an object stored with `Content-Encoding: gzip`. */
async function send(object: S3Object, region: string, request: Request): Promise<IncomingMessage> {
  const { method, body, signal } = request;
  const url = urlOf(object, region, request.query);
  let headers = { ...request.headers };
  if (body) headers["content-md5"] = createHash("md5").update(body).digest("base64");
  const keys = credentials();
  if (keys) {
    const scope = { service: "s3", region, cache: signingKeys };
    const signer = new AwsV4Signer({ ...keys, ...scope, method, url: url.href, headers });
    headers = Object.fromEntries((await signer.sign()).headers);
  }
  const client = url.protocol === "https:" ? https : http;
  return new Promise((resolve, reject) => {
    const sent = client.request(url, { method, headers, signal, timeout: SILENCE_MS }, resolve);
    sent.on("timeout", () => sent.destroy(Object.assign(new Error(), { code: "ETIMEDOUT" })));
    sent.on("error", (error) => reject(new Fault(0, systemCode(error))));
    sent.end(body);
  });
}

function succeeded({ statusCode = 0 }: IncomingMessage): boolean {
  return statusCode >= 200 && statusCode < 300;
}

async function xmlOf(response: IncomingMessage): Promise<XmlElement | undefined> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of bodyOf(response)) {
    length += chunk.length;
    if (length > MAX_ANSWER_BYTES) return undefined;
    chunks.push(chunk);
  }
  return length === 0 ? undefined : rootOf(Buffer.concat(chunks).toString());
}
