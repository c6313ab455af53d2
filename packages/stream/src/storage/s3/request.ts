// Requests are signed here, and not sent by @aws-sdk/client-s3. That client is as fast on long reads,
// but on loopback, each thread's first request takes 186 ms of CPU against 88, and each further short
// one 1.9 ms against 1.3 (version 3.1194). Those who give keys, or none, would also install 23 MB.
import { createHash } from "node:crypto";
import type { IncomingHttpHeaders, IncomingMessage } from "node:http";
import type { XmlElement } from "@rgrove/parse-xml";
import { AwsV4Signer } from "aws4fetch";
import { RequestError } from "../remote/request-error.ts";
import { retryAfterMs, withRetries } from "../remote/retry.ts";
import { type Request, send, succeeded, textOf } from "../remote/send.ts";
import { defaultRegion, isRegion, type S3Object, urlOf } from "./address.ts";
import { currentIdentity, type Identity, renewedIdentity } from "./identity.ts";
import { retrying, s3Error } from "./s3-error.ts";
import { variable } from "./variable.ts";
import { childText, rootOf } from "./xml.ts";

export interface S3Request extends Request {
  query?: Record<string, string>;
}

export interface Answer {
  headers: IncomingHttpHeaders;
  xml: XmlElement | undefined;
}

const STALE_KEYS = ["ExpiredToken", "TokenRefreshRequired", "InvalidToken", "InvalidAccessKeyId"];

/** The regions that servers have named for buckets. */
const regions = new Map<string, string>();
const signingKeys = new Map<string, ArrayBuffer>();

/** A request with a short answer, tried until it succeeds. `root` names the XML that it must be. */
export function ask(object: S3Object, request: S3Request, root?: string): Promise<Answer> {
  return withRetries(async () => {
    const response = await open(object, request);
    const text = await textOf(response);
    const xml = rootOf(text);
    if (xml?.name === "Error") throw s3Error(200, childText(xml, "Code"));
    if (!root || xml?.name === root) return { headers: response.headers, xml };
    // Finishing an upload is slow, so its status comes first, and the rest may never come.
    const isCutOff = !xml && request.method === "POST";
    throw new RequestError(200, isCutOff ? "and no more" : "with a page that is not from S3", {
      isRetryable: isCutOff,
    });
  }, retrying(request.signal));
}

/** One attempt, up to the headers of a successful response. */
export async function open(object: S3Object, request: S3Request): Promise<IncomingMessage> {
  const identity = await currentIdentity();
  try {
    return await openAs(identity, object, request);
  } catch (error) {
    const renewed = needsOtherKeys(error, identity) && (await renewedIdentity(identity));
    if (renewed) return openAs(renewed, object, request);
    throw error;
  }
}

function needsOtherKeys(error: unknown, { credentials }: Identity): boolean {
  if (!(error instanceof RequestError)) return false;
  if (!credentials) return error.status === 401 || error.status === 403;
  // The response to HEAD has no body, so it shows an expired token only as a 400.
  return STALE_KEYS.includes(error.code) || (error.status === 400 && error.code === "");
}

async function openAs(
  identity: Identity,
  object: S3Object,
  request: S3Request,
): Promise<IncomingMessage> {
  const region = regions.get(object.bucket) ?? defaultRegion(identity);
  let response = await sendSigned({ ...identity, region }, object, request);
  const named = response.headers["x-amz-bucket-region"];
  if (!succeeded(response) && isRegion(named) && named !== region) {
    response.destroy();
    regions.set(object.bucket, named);
    response = await sendSigned({ ...identity, region: named }, object, request);
  }
  if (succeeded(response)) return response;
  const xml = rootOf(await textOf(response));
  throw s3Error(response.statusCode ?? 0, xml && childText(xml, "Code"), {
    identity,
    retryAfterMs: retryAfterMs(response.headers),
  });
}

async function sendSigned(
  { credentials, region, endpoint }: Identity & { region: string },
  object: S3Object,
  { query, ...request }: S3Request,
): Promise<IncomingMessage> {
  const { method, body } = request;
  const url = urlOf(object, region, query, endpoint);
  let headers = { ...request.headers };
  if (body) headers["content-md5"] = createHash("md5").update(body).digest("base64");
  if (variable("AWS_REQUEST_PAYER")?.toLowerCase() === "requester") {
    headers["x-amz-request-payer"] = "requester";
  }
  if (credentials) {
    const scope = { service: "s3", region, cache: signingKeys };
    const signer = new AwsV4Signer({ ...credentials, ...scope, method, url: url.href, headers });
    headers = Object.fromEntries((await signer.sign()).headers);
  }
  return send(url, { ...request, headers });
}
