import { randomBytes, randomUUID } from "node:crypto";
import { AwsClient } from "aws4fetch";
import { beforeAll, beforeEach, describe, expect, test } from "vitest";
import { readSettings } from "../../src/corpus/documents/options.ts";
import * as s3 from "../../src/storage/s3/s3-storage.ts";
import { collect, documentsOf, planFile, unpackedPlan } from "../read/collect.ts";
import { bytesOf, useS3 } from "./s3-environment.ts";

const endpoint = process.env.PAIRMILL_TEST_S3 ?? "";
if (!endpoint)
  process.stderr.write("Skipping the tests on an S3 server: run .ci/with-s3 npm test\n");

const client = new AwsClient({
  accessKeyId: "test-key",
  secretAccessKey: "test-secret",
  service: "s3",
});
const write = (location: string, text: string) => s3.put(location, [Buffer.from(text)]);
const MiB = 2 ** 20;

describe.skipIf(!endpoint)("on an S3 server", () => {
  let folder: string;
  const names = async (options = {}) =>
    (await s3.list(folder, options)).map((file) => file.location.slice(folder.length + 1));

  beforeAll(async () => {
    for (const name of ["private", "public"]) {
      await client.fetch(`${endpoint}/${name}`, { method: "PUT" });
    }
  });
  beforeEach(() => {
    useS3(endpoint);
    folder = `s3://private/${randomUUID()}`;
  });

  test("objects with any name are written, listed, read in ranges and deleted", async () => {
    const keys = ["a b/é+&<>%20(1)*?#.txt", "a b2", "empty"];
    for (const key of keys) await write(`${folder}/${key}`, key === "empty" ? "" : "0123456789");
    expect(await names()).toEqual(keys);
    const [first] = await s3.list(folder);
    expect(await s3.list(`${folder}/a b`)).toEqual([first]);
    expect(await s3.list(first.location)).toMatchObject([{ size: 10, version: first.version }]);
    expect(await s3.list(`${folder}/empty`)).toMatchObject([{ size: 0 }]);
    expect(String(await bytesOf(s3.get(first.location, 2, 7, 2, first)))).toBe("23456");
    expect(String(await bytesOf(s3.get(first.location, 8, 99)))).toBe("89");
    expect(await bytesOf(s3.get(first.location, 10))).toHaveLength(0);
    expect(await bytesOf(s3.get(`${folder}/empty`))).toHaveLength(0);
    for (const key of [...keys, "never there"]) await s3.delete(`${folder}/${key}`);
    expect(await names()).toEqual([]);
  });

  test("a large file goes in parts from a reused buffer, and appears only when whole", async () => {
    const content = randomBytes(17 * MiB);
    async function* chunks(failure?: Error) {
      const buffer = Buffer.alloc(3 * MiB);
      for (let at = 0; at < content.length; at += buffer.length) {
        yield buffer.subarray(0, content.copy(buffer, 0, at));
      }
      expect(await names()).toEqual([]);
      if (failure) throw failure;
    }
    const failure = new Error("the writer failed");
    await expect(s3.put(`${folder}/big`, chunks(failure))).rejects.toBe(failure);
    const uploads = await (await client.fetch(`${endpoint}/private?uploads`)).text();
    expect(uploads).not.toContain("<Upload>");
    await s3.put(`${folder}/big`, chunks());
    const [file] = await s3.list(folder);
    expect((await bytesOf(s3.get(file.location, 0, undefined, MiB, file))).equals(content)).toBe(
      true,
    );
  });

  test("a glob is planned and its shards are read", async () => {
    await write(`${folder}/en/1.txt`, "one\ntwo\nthree\n");
    for (const key of ["en/1.log", "en/.hidden/2.txt", "fr/3.txt"]) {
      await write(`${folder}/${key}`, "no");
    }
    const options = { documents: "lines" } as const;
    const plan = await unpackedPlan([`${folder}/e*/**/*.txt`], readSettings(options), {
      shardSize: 5,
    });
    expect(plan.files.map((file) => file.path)).toEqual(["en/1.txt"]);
    const ranges = plan.shards.map((shard) => shard.range);
    const batches = await collect(plan.files[0], options, { cutFor: null }, ranges);
    expect(documentsOf(batches)).toEqual(["one\n", "two\n", "three\n"]);
  });

  test("an object rewritten after planning is an error, even at the same size", async () => {
    await write(`${folder}/a.txt`, "before");
    const file = await planFile(`${folder}/a.txt`);
    await write(`${folder}/a.txt`, "after!");
    await expect(collect(file)).rejects.toThrow("a.txt changed while it was read");
  });

  test("without credentials a public bucket is read, and a private one says what to set", async () => {
    await write("s3://public/open.txt", "hello");
    useS3(endpoint, { AWS_ACCESS_KEY_ID: "", AWS_SECRET_ACCESS_KEY: "" });
    expect(documentsOf(await collect(await planFile("s3://public")))).toEqual(["hello"]);
    await expect(planFile(folder)).rejects.toMatchObject({
      code: "READ_FAILED",
      hint: expect.stringContaining("set AWS_ACCESS_KEY_ID"),
    });
  });

  test("a wrong secret, bucket or key is named as such", async () => {
    await expect(planFile("s3://nowhere/a")).rejects.toThrow("NoSuchBucket");
    await expect(planFile(`${folder}/a`)).rejects.toThrow("does not exist");
    useS3(endpoint, { AWS_SECRET_ACCESS_KEY: "wrong" });
    await expect(planFile(folder)).rejects.toThrow("SignatureDoesNotMatch");
  });

  test.each([100, 9 * MiB])(
    "the start of %i bytes is replaced once all are written",
    async (size) => {
      const content = randomBytes(size);
      await s3.put(`${folder}/a.npy`, [content], { finalStart: () => Buffer.from("final") });
      content.write("final");
      expect((await bytesOf(s3.get(`${folder}/a.npy`))).equals(content)).toBe(true);
    },
  );
});
