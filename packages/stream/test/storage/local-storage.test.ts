import { spawnSync } from "node:child_process";
import { lstatSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { describe, expect, test } from "vitest";
import { localStorage as storage } from "../../src/storage/local/local-storage.ts";
import { isAbandoned, isTemporary } from "../../src/storage/local/temporary-file.ts";
import { joinLocation, resolveLocation, showLocation } from "../../src/storage/location.ts";
import { storageFor } from "../../src/storage/storage-for.ts";
import { scratchFolder } from "../scratch-folder.ts";

const chunksOf = (...texts) => texts.map((text) => Buffer.from(text));

/** Runs `put(path, content)` in a process of its own, after a line of shell. */
function putInChild(path, content, shell = ":") {
  const script = `
    import { basename, dirname } from "node:path";
    import { Folder } from "@pairmill/stream/internal";
    const path = process.argv[1];
    await new Folder(dirname(path)).write(basename(path), ${content}).catch((e) => console.log(e.code, e.message));`;
  const node = [process.execPath, "--input-type=module", "-e", script, path];
  const options = { encoding: "utf8", cwd: import.meta.dirname };
  return spawnSync("sh", ["-c", `${shell}; exec "$@"`, "sh", ...node], options);
}

test("locations are absolute paths or URLs, and are shown harmlessly", () => {
  expect(resolveLocation("a/../b/")).toBe(resolve("b"));
  expect(resolveLocation("file:///a%20b")).toBe("/a b");
  expect(joinLocation(resolveLocation("S3://bucket/é f/"), "g")).toBe("s3://bucket/é f/g");
  expect(showLocation(resolve("a\x1b[2J"))).toBe("a\\x1b[2J");
  expect(() => storageFor("gopher://name:secret@host/a")).toThrow(/^gopher:\/\/ locations/);
});

test("list gives every file below a folder, hidden ones too, with a version", async () => {
  const folder = scratchFolder({ "b/c": "12", a: "1", ".d": "" });
  const before = await storage.list(folder);
  const expected = [".d", "a", "b/c"].map((path, size) => ({ location: join(folder, path), size }));
  expect(before).toMatchObject(expected);
  expect(await storage.list(join(folder, "none"))).toEqual([]);

  await new Promise((done) => setTimeout(done, 20));
  writeFileSync(join(folder, "a"), "2");
  const after = await storage.list(folder);
  expect(after.map(({ version }, i) => version === before[i].version)).toEqual([true, false, true]);
});

test("get gives a range in chunks, and two reads never share a buffer", async () => {
  const path = join(scratchFolder({ a: "0123456789" }), "a");
  const seen = [];
  for await (const outer of storage.get(path, 2, 7, 3)) {
    for await (const inner of storage.get(path, 8)) seen.push(Buffer.from(inner).toString());
    seen.push(Buffer.from(outer).toString());
  }
  expect(seen).toEqual(["89", "234", "89", "56"]);
});

test("delete succeeds whether or not the file is there", async () => {
  const folder = scratchFolder({ a: "1" });
  await storage.delete(join(folder, "a"));
  await storage.delete(join(folder, "a"));
  expect(readdirSync(folder)).toEqual([]);
});

describe("put", () => {
  test("makes folders, and shows the file only when it is whole", async () => {
    const path = join(scratchFolder(), "x/y/a");
    async function* content() {
      yield Buffer.from("one ");
      const [file, ...others] = await storage.list(join(path, ".."));
      expect([isTemporary(file.location), isAbandoned(file), others]).toEqual([true, false, []]);
      yield Buffer.from("two");
    }
    await storage.put(path, content());
    expect(readdirSync(join(path, ".."))).toEqual(["a"]);
    expect(readFileSync(path, "utf8")).toBe("one two");
  });

  test("that is stopped keeps the earlier file and leaves nothing else", async () => {
    const folder = scratchFolder({ a: "earlier" });
    for (const path of ["a", "new/folder/a"]) {
      const stop = new AbortController();
      function* content() {
        yield Buffer.from("later");
        stop.abort(new Error("stopped"));
      }
      const put = storage.put(join(folder, path), content(), { signal: stop.signal });
      await expect(put).rejects.toThrow(/^stopped$/);
    }
    expect(readdirSync(folder)).toEqual(["a"]);
    expect(readFileSync(join(folder, "a"), "utf8")).toBe("earlier");
  });

  test("writes through a symbolic link", async () => {
    const folder = scratchFolder({ a: "earlier" });
    symlinkSync("a", join(folder, "link"));
    await storage.put(join(folder, "link"), chunksOf("later"));
    expect(lstatSync(join(folder, "link")).isSymbolicLink()).toBe(true);
    expect(readFileSync(join(folder, "a"), "utf8")).toBe("later");
  });

  test.each([
    ["file/a", "part of its path is a file"],
    ["folder", "it is a folder"],
  ])("explains why %s cannot be written", async (path, problem) => {
    const folder = scratchFolder({ file: "1", "folder/a": "1" });
    await expect(storage.put(join(folder, path), chunksOf("a"))).rejects.toMatchObject({
      code: "WRITE_FAILED",
      message: expect.stringContaining(`${path}: ${problem}`),
    });
  });

  test("that runs out of room says so and leaves nothing", () => {
    const folder = scratchFolder();
    const { stdout } = putInChild(join(folder, "a"), "[new Uint8Array(1e5)]", "ulimit -f 8");
    expect(stdout).toMatch(/^WRITE_FAILED cannot write .*a: the file is larger than is allowed/);
    expect(readdirSync(folder)).toEqual([]);
  });

  test("that is killed leaves a file that can be told as abandoned", async () => {
    const folder = scratchFolder({ "notes.tmp": "a user's" });
    putInChild(join(folder, "a"), `(function* () { process.kill(process.pid, "SIGKILL"); })()`);
    expect((await storage.list(folder)).map(isAbandoned)).toEqual([true, false]);
  });
});
