import type { IncomingMessage, ServerResponse } from "node:http";
import { inspect } from "node:util";
import { gzipSync } from "node:zlib";
import { train } from "@pairmill/core";
import { expect, test } from "vitest";
import { loadTokenizer } from "../../src/engine/tokenizer-files/load-tokenizer.ts";
import {
  checkTokenizerOutput,
  saveTokenizer,
} from "../../src/engine/tokenizer-files/save-tokenizer.ts";
import { parseLocation, urlOf } from "../../src/storage/s3/address.ts";
import { partSizesAt, partsOf } from "../../src/storage/s3/parts.ts";
import * as s3 from "../../src/storage/s3/s3-storage.ts";
import { textsOf } from "../texts-of.ts";
import { type Handler, listen, sendFile } from "./loopback.ts";
import { bytesOf, useS3 } from "./s3-environment.ts";

/** Starts a stand-in for S3, and returns the list of the requests that it gets. */
async function serve(handle: Handler, variables: Record<string, string> = {}) {
  const { origin, requests } = await listen(handle);
  useS3(origin, variables);
  return requests;
}

/** Promises the rest of ten digits, and hangs up after three. */
function sendThree({ headers }: IncomingMessage, response: ServerResponse, etag: string) {
  const start = Number(/\d+/.exec(headers.range ?? "")?.[0]);
  const range = `bytes ${start}-9/10`;
  response.writeHead(206, { etag, "content-range": range, "content-length": 10 - start });
  response.write("0123456789".slice(start, start + 3), () => response.socket?.end());
}

test("a read goes on from where each dropped connection left it", async () => {
  const requests = await serve((q, r) => sendThree(q, r, '"1"'), { AWS_MAX_ATTEMPTS: "2" });
  expect(String(await bytesOf(s3.get("s3://b/k")))).toBe("0123456789");
  expect(requests.map((q) => q.headers.range)).toEqual([0, 3, 6, 9].map((n) => `bytes=${n}-`));
});

test("two versions of an object are never joined", async () => {
  await serve((q, r, count) => sendThree(q, r, `"${count}"`));
  await expect(bytesOf(s3.get("s3://b/k"))).rejects.toThrow("changed while it was read");
});

test("stored bytes come as they are, also from a server that ignores ranges", async () => {
  await serve((_, r) => r.setHeader("content-encoding", "gzip").end("0123456789"));
  expect(String(await bytesOf(s3.get("s3://b/k", 2, 5)))).toBe("234");
});

test("a busy server is asked again, up to AWS_MAX_ATTEMPTS times", async () => {
  const busy: Handler = (_, r, count) => r.writeHead(count === 2 ? 200 : 503).end();
  const requests = await serve(busy, { AWS_MAX_ATTEMPTS: "3" });
  await s3.put("s3://b/k", [Buffer.from("x")]);
  await expect(s3.put("s3://b/k", [])).rejects.toThrow(
    "cannot write s3://b/k: the server said 503",
  );
  expect(requests).toHaveLength(5);
});

test("an upload that fails behind a 200 is an error, and its parts are deleted", async () => {
  const requests = await serve(({ url }, r) => {
    const started = "InitiateMultipartUploadResult";
    if (url?.includes("uploads")) return r.end(`<${started}><UploadId>u</UploadId></${started}>`);
    return r.end(url?.includes("part") ? "" : "<Error><Code>InvalidPart</Code></Error>");
  });
  await expect(s3.put("s3://b/k", [new Uint8Array(2 ** 23)])).rejects.toThrow("InvalidPart");
  expect(requests.map((q) => q.method)).toEqual(["POST", "PUT", "POST", "HEAD", "DELETE"]);
});

test("a listing is read page by page, jumping over a skipped folder", async () => {
  const keys = ["a", "b", "c", ...Array.from({ length: 50 }, (_, n) => `old/${n + 10}`), "z"];
  const requests = await serve(({ url = "" }, r) => {
    const query = new URLSearchParams(url.split("?")[1]);
    const after = query.get("continuation-token") ?? query.get("start-after") ?? "";
    const rest = keys.filter((key) => key > after);
    const page = rest.slice(0, 2).map((key) => `<Contents><Key>${key}</Key></Contents>`);
    const next = `<NextContinuationToken>${rest[1]}</NextContinuationToken>`;
    const more = rest.length > 2 ? `<IsTruncated>true</IsTruncated>${next}` : "";
    r.end(`<ListBucketResult>${page.join("")}${more}</ListBucketResult>`);
  });
  const files = await s3.list("s3://b", { skip: (location) => location === "s3://b/old" });
  expect(files.map((file) => file.location.slice(7))).toEqual(["a", "b", "c", "z"]);
  expect(requests).toHaveLength(3);
});

test.each([
  "<html>Sign in</html>",
  "<ListBucketResult><Contents><Key>a</Key></Contents>",
  "<ListBucketResult><IsTruncated>true</IsTruncated></ListBucketResult>",
])("%s is not taken for a short listing", async (page) => {
  await serve((_, r) => r.end(page));
  await expect(s3.list("s3://b")).rejects.toMatchObject({ code: "READ_FAILED" });
});

test("requests are signed for the region that the server names", async () => {
  await serve(({ headers }, r) => {
    const status = headers.authorization?.includes("/eu-west-3/") ? 200 : 301;
    r.writeHead(status, { "x-amz-bucket-region": "eu-west-3" }).end("text");
  });
  expect(String(await bytesOf(s3.get("s3://moved/k")))).toBe("text");
});

test("no error holds a secret, whoever quotes it", async () => {
  const echo: Handler = ({ headers }, r) =>
    r.writeHead(403).end(`<Error><Code>No</Code><Message>${inspect(headers)}</Message></Error>`);
  const cases: [string, Record<string, string>][] = [
    ["s3://b", { AWS_SESSION_TOKEN: "hush" }],
    ["s3://b", { AWS_SESSION_TOKEN: "hush\nhush" }],
    ["s3://b", { AWS_ACCESS_KEY_ID: "hush", AWS_SECRET_ACCESS_KEY: "" }],
    ["s3://b", { AWS_ENDPOINT_URL: "http://me:hush@127.0.0.1" }],
    ["s3://me:hush@b", {}],
  ];
  for (const [location, variables] of cases) {
    await serve(echo, variables);
    const error = await s3.list(location).catch((thrown) => thrown);
    expect(error.name).toBe("PairmillError");
    expect(inspect(error, { depth: 9 })).not.toContain("hush");
  }
});

test("an abort ends a request that gets no answer", async () => {
  const controller = new AbortController();
  await serve(() => controller.abort(new Error("enough")));
  await expect(s3.list("s3://b", { signal: controller.signal })).rejects.toThrow("enough");
});

test("the endpoint for S3 comes before the general one", () => {
  useS3("http://127.0.0.1:1", { AWS_ENDPOINT_URL_S3: "http://127.0.0.1:2/store/" });
  const url = urlOf(parseLocation("s3://b/a b+c"), "us-east-1");
  expect(url.href).toBe("http://127.0.0.1:2/store/b/a%20b%2Bc");
});

const STARTED =
  "<InitiateMultipartUploadResult><UploadId>u</UploadId></InitiateMultipartUploadResult>";
const upload = () => s3.put("s3://b/k", [new Uint8Array(2 ** 23)]);

test.for<[string, Handler]>([
  ["is cut off", (_, r) => r.write(" ", () => r.socket?.end())],
  ["ends after its spaces", (_, r) => r.end("  ")],
  ["holds an error", (_, r) => r.end("<Error><Code>InternalError</Code></Error>")],
])("completing an upload is tried again after a 200 that %s", async ([, fail]) => {
  const requests = await serve((q, r, count) =>
    count === 3
      ? fail(q, r, count)
      : r.end(count === 1 ? STARTED : "<CompleteMultipartUploadResult/>"),
  );
  await upload();
  expect(requests.map((q) => q.method)).toEqual(["POST", "PUT", "POST", "POST"]);
});

test.for([true, false])(
  "if the last reply is lost, the object must be ours: %s",
  async (isOurs) => {
    const mark = "x-amz-meta-pairmill-upload";
    const requests = await serve(({ method }, r, count) => {
      if (count <= 2) return r.end(STARTED);
      if (count === 3) return r.destroy();
      if (method !== "HEAD")
        return r.writeHead(404).end("<Error><Code>NoSuchUpload</Code></Error>");
      return r.setHeader(mark, isOurs ? `${requests[0].headers[mark]}` : "earlier").end();
    });
    if (isOurs) await expect(upload()).resolves.toBeUndefined();
    else await expect(upload()).rejects.toThrow("NoSuchUpload");
  },
);

test("parts stay one size for R2, and elsewhere grow to fit the largest object", async () => {
  const sizesAt = (host: string) => Array.from({ length: 10_000 }, (_, i) => partSizesAt(host)(i));
  expect(new Set(sizesAt("account.eu.r2.cloudflarestorage.com")).size).toBe(1);
  expect(sizesAt("b.s3.amazonaws.com").reduce((a, b) => a + b)).toBeGreaterThan(5 * 2 ** 40);
  await expect(bytesOf(partsOf([new Uint8Array(10_001)], () => 1))).rejects.toMatchObject({
    code: "LIMIT_EXCEEDED",
  });
});

test("an object that Google Cloud would unpack is read as it is stored", async () => {
  await serve((q, r) => {
    r.setHeader("x-goog-stored-content-encoding", "gzip");
    if (q.headers["accept-encoding"] !== "gzip") return r.writeHead(200).end("hello");
    return sendFile(q, r.setHeader("content-encoding", "gzip"), gzipSync("hello"));
  });
  expect(await textsOf("s3://b/a.txt")).toEqual(["hello"]);
});

test("a Requester Pays bucket is read once AWS_REQUEST_PAYER agrees to pay", async () => {
  const paid: Handler = (q, r) =>
    q.headers["x-amz-request-payer"] === "requester" &&
    q.headers.authorization?.includes("x-amz-request-payer")
      ? sendFile(q, r, "hello")
      : r.writeHead(403).end();
  await serve(paid);
  await expect(textsOf("s3://b/a.txt")).rejects.toMatchObject({
    hint: expect.stringContaining("AWS_REQUEST_PAYER=requester"),
  });
  await serve(paid, { AWS_REQUEST_PAYER: "requester" });
  expect(await textsOf("s3://b/a.txt")).toEqual(["hello"]);
});

test("a tokenizer is saved and loaded without the right to list or to delete", async () => {
  const objects = new Map<string, Buffer>();
  await serve((q, r) => {
    if (q.method === "PUT") return objects.set(q.url, q.body) && r.end();
    const content = q.method !== "DELETE" && objects.get(q.url);
    if (content) return sendFile(q, r, content);
    return r.writeHead(403).end("<Error><Code>AccessDenied</Code></Error>");
  });
  const tokenizer = await train(["low lower"], { vocabSize: 260, eosToken: "</s>" });
  await checkTokenizerOutput("s3://b/out");
  await saveTokenizer(tokenizer, "s3://b/out");
  expect((await loadTokenizer("s3://b/out")).toFiles()).toEqual(tokenizer.toFiles());
  await expect(loadTokenizer("s3://b/other")).rejects.toThrow("403 AccessDenied");
});
