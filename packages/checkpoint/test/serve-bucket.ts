import { createHash } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";

/**
 * Serves these objects on loopback as the bucket `corpus`. A local file is known by its path and
 * ctime, so only an object can have the same key in every checkout.
 */
export async function serveBucket(objects: Record<string, string | Buffer>) {
  const server = createServer(({ url = "" }, response) => {
    const content = objects[url.replace(/^\/corpus\/|\?.*/g, "")];
    if (content === undefined) return void response.writeHead(404).end();
    const etag = `"${createHash("md5").update(content).digest("hex")}"`;
    response.writeHead(200, { etag, "content-length": Buffer.byteLength(content) }).end(content);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    endpoint: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () => void server.close().closeAllConnections(),
  };
}
