import { invalidOption } from "@pairmill/core/internal";
import type { Profile } from "./aws-sdk.ts";
import { variable } from "./variable.ts";

/** What `s3://bucket/key` names. The key of a whole bucket is empty. */
export interface S3Object {
  location: string;
  bucket: string;
  key: string;
}

// No message here repeats a value: any of them may hold a secret.

export function parseLocation(location: string): S3Object {
  const [bucket, ...parts] = location.slice("s3://".length).split("/");
  if (!/^\w[\w.-]*$/.test(bucket)) {
    throw invalidOption(
      "an s3:// location must start with the name of a bucket",
      "write s3://bucket/key; credentials go in AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, and a server in AWS_ENDPOINT_URL",
    );
  }
  // A URL would resolve them, and so name another object.
  if (parts.includes(".") || parts.includes("..")) {
    throw invalidOption('an s3:// location cannot hold "." or ".."', "spell the key out");
  }
  return { location, bucket, key: parts.join("/") };
}

export function isRegion(text: unknown): text is string {
  return typeof text === "string" && /^[\w-]+$/.test(text);
}

export function defaultRegion(profile: Profile): string {
  const region =
    variable("AWS_REGION") ?? variable("AWS_DEFAULT_REGION") ?? profile.region ?? "us-east-1";
  if (isRegion(region)) return region;
  throw invalidOption(
    "AWS_REGION, or the profile's region, is not a region",
    "give a name such as eu-west-1",
  );
}

export function urlOf(
  { bucket, key }: S3Object,
  region: string,
  query: Record<string, string> = {},
  profileEndpoint?: string,
): URL {
  const path = key.split("/").map(percentEncode).join("/");
  const pairs = Object.entries(query).map(([name, value]) => `${name}=${percentEncode(value)}`);
  return new URL(
    `${bucketUrl(bucket, region, profileEndpoint)}/${path}${pairs.length ? "?" : ""}${pairs.join("&")}`,
  );
}

function bucketUrl(bucket: string, region: string, profileEndpoint?: string): string {
  const endpoint =
    variable("AWS_ENDPOINT_URL_S3") ?? variable("AWS_ENDPOINT_URL") ?? profileEndpoint;
  if (endpoint === undefined) {
    const host = `s3.${region}.amazonaws.com${region.startsWith("cn-") ? ".cn" : ""}`;
    // Amazon's certificate does not cover a bucket with a dot in its name.
    return /^[a-z0-9-]+$/.test(bucket) ? `https://${bucket}.${host}` : `https://${host}/${bucket}`;
  }
  if (/^https?:\/\/[^@?#]+$/i.test(endpoint) && URL.canParse(endpoint)) {
    return `${endpoint.replace(/\/+$/, "")}/${bucket}`;
  }
  throw invalidOption(
    "AWS_ENDPOINT_URL, or the profile's endpoint_url, is not the address of a server",
    "give one such as http://localhost:9000, with no user name or password",
  );
}

/** As the signature spells it, so that the server checks the same text. */
function percentEncode(text: string): string {
  return encodeURIComponent(text.toWellFormed()).replace(
    /[!'()*]/g,
    (c) => `%${c.charCodeAt(0).toString(16).toUpperCase()}`,
  );
}
