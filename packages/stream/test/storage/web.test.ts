import { readFileSync } from "node:fs";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import { expect, onTestFinished, test, vi } from "vitest";
import { loadTokenizer } from "../../src/engine/tokenizer-files/load-tokenizer.ts";
import { resolveLocation } from "../../src/storage/location.ts";
import { prose } from "../prose.ts";
import { collect, planFile } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { textsOf } from "../texts-of.ts";
import { type Handler, listen, type Sending, sendFile } from "./loopback.ts";

const TEXT = prose(1, 100_000);
const fixture = (path: string) => readFileSync(new URL(`../${path}`, import.meta.url));
const FILES: Record<string, string | Buffer> = {
  "a.txt": TEXT,
  "a.txt.gz": gzipSync(TEXT),
  "a.jsonl": fixture("tables/fixtures/rows.jsonl"),
  "a.parquet": fixture("tables/fixtures/snappy.parquet"),
  "a.zip": fixture("formats/fixtures/mixed.zip"),
};

const serving =
  (sending: (count: number) => Sending = () => ({})): Handler =>
  (request, response, count) =>
    sendFile(request, response, FILES[request.url.replace(/^\/|\?.*/g, "")], sending(count));

test.for<[string, Handler]>([
  ["has ranges", serving()],
  ["has no ranges", serving(() => ({ hasRanges: false }))],
  ["has no ETags", serving(() => ({ etag: null }))],
  ["hangs up now and then", serving((count) => ({ isCut: count % 3 === 0 }))],
  [
    "has no ranges and hangs up",
    serving((count) => ({ hasRanges: false, isCut: count % 3 === 0 })),
  ],
  ["gives no size", ({ url }, response) => response.writeHead(200).end(FILES[url.slice(1)])],
])("each format is read from a server that %s", async ([, handler]) => {
  const [{ origin }, folder] = [await listen(handler), scratchFolder(FILES)];
  for (const name of Object.keys(FILES)) {
    expect(await textsOf(`${origin}/${name}`), name).toEqual(await textsOf(`${folder}/${name}`));
  }
});

test("only a file that has ranges is divided among threads", async () => {
  for (const hasRanges of [true, false]) {
    const { origin } = await listen(serving(() => ({ hasRanges })));
    const { length } = await planFile(`${origin}/a.txt`);
    expect(length).toBe(hasRanges ? Buffer.byteLength(TEXT) : null);
  }
});

test("a file with no ETag or date is never taken for the one of an earlier run", async () => {
  const url = `${(await listen(serving(() => ({ etag: null })))).origin}/a.txt`;
  expect((await planFile(url)).version).not.toBe((await planFile(url)).version);
});

test("a file replaced by one of its size is an error", async () => {
  let text = "before";
  const { origin } = await listen((request, response) => sendFile(request, response, text));
  const file = await planFile(`${origin}/a.txt`);
  text = "after!";
  await expect(collect(file)).rejects.toThrow("a.txt changed while it was read");
});

test("a stream of no stated size that is cut short is an error", async () => {
  const { origin } = await listen((_, r) => r.write(TEXT, () => r.socket?.end()));
  await expect(textsOf(`${origin}/a.txt`)).rejects.toThrow("no way to resume");
});

test("429 and 5xx are waited out, and a wait can be aborted", async () => {
  const controller = new AbortController();
  const { origin } = await listen((request, response, count) => {
    if (request.url === "/busy") {
      response.writeHead(429, { "retry-after": "300" }).end();
      return setTimeout(() => controller.abort(new Error("enough")), 20);
    }
    if (count % 3 === 0) return serving()(request, response, count);
    return response.writeHead(count % 3 === 1 ? 503 : 429, { "retry-after": "0" }).end();
  });
  expect(await textsOf(`${origin}/a.txt`)).toEqual([TEXT]);
  await expect(textsOf(`${origin}/busy`, { signal: controller.signal })).rejects.toThrow("enough");
});

test("a password and a query go to their server, and not to where it redirects", async () => {
  const other = await listen(serving());
  const first = await listen((_, r) =>
    r.writeHead(302, { location: `${other.origin}/a.txt` }).end(),
  );
  const url = `${first.origin.replace("//", "//me:hush%40@")}/get?id=hush`;
  expect(await textsOf(url)).toEqual([TEXT]);
  expect(first.requests[0]).toMatchObject({
    url: "/get?id=hush",
    headers: { authorization: `Basic ${btoa("me:hush@")}` },
  });
  expect(inspect(other.requests.map(({ url, headers }) => [url, headers]))).not.toMatch(
    /hush|Basic/,
  );
  expect(inspect(await planFile(url))).not.toContain("hush");
});

test("a link that is refused as soon as it is given is asked for again, but not for ever", async () => {
  const other = await listen((request, response, count) =>
    count === 2 ? sendFile(request, response, "a") : response.writeHead(403).end(),
  );
  const { origin } = await listen((_, r) => r.writeHead(302, { location: other.origin }).end());
  await expect(textsOf(`${origin}/a.txt`)).rejects.toMatchObject({
    hint: expect.stringContaining("to which it redirects, refused the request"),
  });
  expect(other.requests).toHaveLength(5);
});

test("a query tells files apart, unless it is a signature", async () => {
  const { origin } = await listen(serving());
  const locationOf = (query: string) => resolveLocation(`${origin}/a?${query}`);
  expect(locationOf("id=1")).not.toBe(locationOf("id=2"));
  expect(resolveLocation(locationOf("id=1"))).toBe(locationOf("id=1"));
  expect(locationOf("X-Amz-Date=1&X-Amz-Signature=a")).toBe(`${origin}/a`);
  expect(locationOf("id=1&Expires=2&Signature=b")).toBe(locationOf("id=1"));
});

test.for<[string, Handler]>([
  ["a.txt does not exist", (_, r) => r.writeHead(404).end()],
  ["the server said 403", ({ url }, r) => r.writeHead(403).end(url)],
  ["redirects without end", ({ url }, r) => r.writeHead(302, { location: url }).end()],
  ["not safe to follow", (_, r) => r.writeHead(302, { location: "file:///dev/null" }).end()],
  ["a web page in place of a file", (_, r) => r.setHeader("content-type", "text/html").end("<p>")],
])("an error says %j, and no secret", async ([problem, handler]) => {
  const { origin } = await listen(handler);
  const error = await textsOf(`${origin.replace("//", "//me:hush@")}/a.txt?key=hush`).catch(
    (e) => e,
  );
  expect(error.message).toContain(problem);
  expect(inspect(error, { depth: 9 })).not.toContain("hush");
});

test("requests go through HTTP_PROXY, except to a server in NO_PROXY", async () => {
  const server = await listen((request, response) => sendFile(request, response, "direct"));
  const proxy = await listen((request, response) => sendFile(request, response, "by proxy"));
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv("http_proxy", proxy.origin);
  vi.stubEnv("no_proxy", "none");
  expect(await textsOf(`${server.origin}/a.txt`)).toEqual(["by proxy"]);
  expect(proxy.requests[0].url).toBe(`${server.origin}/a.txt`);
  vi.stubEnv("no_proxy", "127.0.0.1");
  expect(await textsOf(`${server.origin}/a.txt`)).toEqual(["direct"]);
});

test("the files beside a tokenizer are asked for with its password and query", async () => {
  const files = (await train(["low lower"], { vocabSize: 260, eosToken: "</s>" })).toFiles();
  const { origin } = await listen((request, response) => {
    const content = request.headers.authorization && files[request.url.replace(/^\/|\?v=2$/g, "")];
    if (!content || !request.url.endsWith("?v=2")) return response.writeHead(403).end();
    return sendFile(request, response, content);
  });
  await expect(loadTokenizer(`${origin}/tokenizer.json`)).rejects.toThrow("the server said 403");
  const url = `${origin.replace("//", "//me:hush@")}/tokenizer.json?v=2`;
  expect((await loadTokenizer(url)).toFiles()).toEqual(files);
});
