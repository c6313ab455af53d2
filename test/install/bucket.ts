import { join } from "node:path";
import { scratchFolder } from "../../packages/stream/test/scratch-folder.ts";
import { listen, sendFile } from "../../packages/stream/test/storage/loopback.ts";

/** Serves a private bucket through a proxy on loopback, and gives the variables of a profile for it. */
export async function bucketForProfile(): Promise<Record<string, string>> {
  const bucket = await listen((_, response) => response.writeHead(400).end());
  const proxy = await listen((request, response) =>
    request.url.startsWith(bucket.origin) &&
    request.headers.authorization?.includes("Credential=key/")
      ? sendFile(request, response, "hello")
      : response.writeHead(403).end(),
  );
  const config = "[default]\naws_access_key_id = key\naws_secret_access_key = s";
  return {
    AWS_ENDPOINT_URL: bucket.origin,
    AWS_EC2_METADATA_DISABLED: "true",
    AWS_CONFIG_FILE: join(scratchFolder({ config }), "config"),
    AWS_SHARED_CREDENTIALS_FILE: "/dev/null",
    http_proxy: proxy.origin,
    no_proxy: "none",
  };
}
