import { mkdirSync, readFileSync, renameSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import Database from "libsql";
import { describe, expect, test } from "vitest";
import { collect, planFile } from "../read/collect.ts";
import { scratchFolder } from "../scratch-folder.ts";
import { textsOf } from "../texts-of.ts";

function databaseOf(text: string): Buffer {
  const path = join(scratchFolder(), "a.sqlite");
  const database = new Database(path);
  database.exec(`CREATE TABLE docs(text); INSERT INTO docs VALUES ('${text}')`);
  database.close();
  return readFileSync(path);
}

const FORMATS: [name: string, make: (text: string) => string | Buffer][] = [
  ["a.txt", (text) => text],
  ["a.jsonl", (text) => JSON.stringify({ text })],
  ["a.csv", (text) => `id,text\n1,${text}`],
  ["a.sqlite", databaseOf],
];

test.for(FORMATS)(
  "%s, replaced during the run by a file of its size and date",
  async ([name, make]) => {
    const folder = scratchFolder({ [name]: make("before"), other: make("after!") });
    for (const file of [name, "other"]) utimesSync(join(folder, file), 1, 1);
    const file = await planFile(join(folder, name));
    // The clock that dates files may tick only every few milliseconds.
    await new Promise((resolve) => setTimeout(resolve, 20));
    renameSync(join(folder, "other"), join(folder, name));
    await expect(collect(file)).rejects.toMatchObject({
      code: "READ_FAILED",
      message: expect.stringContaining(`${name} changed while it was read`),
    });
  },
);

// Other systems do not allow such names.
describe.runIf(process.platform === "linux")("names that are not UTF-8", () => {
  const latin1 = (folder: string, name: string) =>
    Buffer.concat([Buffer.from(`${folder}/`), Buffer.from(name, "latin1")]);

  test.for(FORMATS)("%s is read from a folder, by a glob and by name", async ([name, make]) => {
    const folder = scratchFolder();
    mkdirSync(latin1(folder, "été"));
    writeFileSync(latin1(folder, `été/é${name}`), make("hello"));
    // Node gives a program U+FFFD for each such byte in its arguments.
    for (const input of ["", "/*/*", `/\ufffdt\ufffd/\ufffd${name}`]) {
      expect(await textsOf(folder + input), input).toEqual(["hello"]);
    }
  });

  test("two that differ only in such bytes are both read, and a message shows the bytes", async () => {
    const folder = scratchFolder();
    for (const name of ["è", "é"]) writeFileSync(latin1(folder, `${name}.txt`), name);
    expect(await textsOf(folder)).toEqual(["è", "é"]);
    await expect(textsOf(`${folder}/\ufffd.txt`)).rejects.toThrow("could be any of 2 names");
    writeFileSync(latin1(folder, "é.txt"), Buffer.from("caf\xe9", "latin1"));
    await expect(textsOf(folder)).rejects.toThrow("\\xe9.txt");
  });
});
