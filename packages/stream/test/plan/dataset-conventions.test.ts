import { join } from "node:path";
import { Readable } from "node:stream";
import { gzipSync } from "node:zlib";
import { pack } from "tar-stream";
import { describe, expect, test } from "vitest";
import { readDocuments } from "../../src/read-documents.ts";
import { fixture, saved } from "../formats/read-all.ts";
import { scratchFolder } from "../scratch-folder.ts";

type Files = Record<string, string | Buffer>;

/** Each file's one document is its path. */
function filesAt(paths: string, others: Files = {}): Files {
  const content = (path: string) => (/\.jsonl?$/.test(path) ? `{"text":"${path}"}\n` : path);
  return {
    ...Object.fromEntries(paths.split(" ").map((path) => [path, content(path)])),
    ...others,
  };
}

async function tarOf(files: Files, top = ""): Promise<Buffer> {
  const archive = pack();
  for (const [name, content] of Object.entries(files)) archive.entry({ name: top + name }, content);
  archive.finalize();
  return Buffer.concat(await Readable.from(archive).toArray());
}

async function read(inputs: string | string[], options = {}) {
  const [texts, warnings] = [[], []];
  const onProgress = ({ type, message }) => type === "warning" && warnings.push(message);
  for await (const { text } of readDocuments([inputs].flat(), { ...options, onProgress })) {
    texts.push(text);
  }
  return { texts: texts.sort().join(" "), warnings };
}

const card = (yaml = "license: mit") => ({ "README.md": `---\n${yaml}\n---\n# A card\n` });
const config = (more: string) => card(`configs:\n- config_name: default\n  ${more}`);
const SHARD = "train-00000-of-00001.jsonl";
const PILE = filesAt("train/00.jsonl train/01.jsonl val.jsonl test.jsonl");
const TOPICS = filesAt("books.jsonl strength-training.jsonl web-dev.jsonl wikipedia.jsonl");
const NO_SPLIT = /^Left out \d+ files? that (is|are) in no split/;

const CASES: [string, Files, object, string, RegExp?][] = [
  ["a folder for train beside files", PILE, {}, "train/00.jsonl train/01.jsonl"],
  ["the file of another split", PILE, { split: "validation" }, "val.jsonl"],
  ["two splits", PILE, { split: ["val", "test"] }, "test.jsonl val.jsonl"],
  ["every split", PILE, { split: "all" }, "test.jsonl train/00.jsonl train/01.jsonl val.jsonl"],
  [
    "two subsets",
    filesAt("de/a.jsonl en/a.jsonl fr/a.jsonl"),
    { subset: ["de", "fr"] },
    "de/a.jsonl fr/a.jsonl",
  ],
  ["shards in folders", filesAt(`test/${SHARD} train/${SHARD}`, card()), {}, `train/${SHARD}`],
  [
    "shards outside data/",
    filesAt(`data/${SHARD} raw/${SHARD}`, card()),
    {},
    `data/${SHARD}`,
    NO_SPLIT,
  ],
  [
    "shards and a name",
    filesAt(`${SHARD} train-extra.jsonl test-00000-of-00001.jsonl`),
    {},
    `${SHARD} train-extra.jsonl`,
  ],
  [
    "the innermost folder",
    filesAt("training/test/a.jsonl training/train/a.jsonl"),
    {},
    "training/train/a.jsonl",
  ],
  [
    "a card of tags",
    filesAt("other.jsonl train.jsonl", card("language:\n- en\ntags:\n- x")),
    {},
    "train.jsonl",
    NO_SPLIT,
  ],
  [
    "a YAML merge",
    filesAt(
      "a.jsonl b.jsonl",
      card(
        "configs:\n- &c\n  config_name: one\n  data_files: a.jsonl\n- <<: *c\n  config_name: default",
      ),
    ),
    {},
    "a.jsonl",
  ],
  [
    "a YAML anchor",
    filesAt("a.jsonl b.jsonl", card("x: &f a.jsonl\nconfigs:\n- data_files: *f")),
    {},
    "a.jsonl",
  ],
  [
    "settings beside the card",
    filesAt("keep/a.jsonl raw/b.jsonl", {
      ...card(),
      ".huggingface.yaml": "configs:\n- data_files: keep/*",
    }),
    {},
    "keep/a.jsonl",
  ],
  [
    "a project's files",
    filesAt("a.jsonl requirements.txt CITATION config.json load.py", card()),
    {},
    "a.jsonl",
  ],
  [
    "a project's files, with no card",
    filesAt("a.jsonl requirements.txt CITATION config.json"),
    {},
    "a.jsonl",
  ],
  ["a card, a script and text", filesAt("a.txt config.json load.py", card()), {}, "a.txt"],
  [
    "two formats",
    filesAt("a.jsonl b.jsonl c.txt", card()),
    {},
    "a.jsonl b.jsonl",
    /another format/,
  ],
  [
    "declared columns",
    {
      "a.csv": "pos|good\nneg|bad\n",
      ...config("data_files: a.csv\n  sep: '|'\n  column_names: [label, text]"),
    },
    {},
    "bad good",
  ],
  [
    "a declared list",
    {
      "a.json": '{"version":"1","data":[{"text":"one"},{"text":"two"}]}',
      ...config("data_files: a.json\n  field: data"),
    },
    {},
    "one two",
  ],
  [
    "a parameter that is not followed",
    filesAt("a.txt", config("sample_by: paragraph")),
    {},
    "a.txt",
    /sets sample_by/,
  ],
  ["names that only look like splits", TOPICS, {}, "strength-training.jsonl", NO_SPLIT],
  ["the same, read whole", TOPICS, { split: "all" }, Object.keys(TOPICS).join(" ")],
  [
    "a test file with no train",
    filesAt("data.jsonl test.jsonl"),
    {},
    "data.jsonl test.jsonl",
    /held-out text: .*test\.jsonl$/,
  ],
  [
    "what Windows leaves",
    filesAt("a.txt Thumbs.db b/Desktop.ini a.txt:Zone.Identifier $RECYCLE.BIN/x"),
    {},
    "a.txt",
  ],
  [
    "source code",
    filesAt("README.md src/train.py test/a.py lib.py util.py more.py"),
    {},
    "README.md lib.py more.py src/train.py test/a.py util.py",
  ],
  [
    "settings among source code",
    filesAt("a.ts record.json", { "tsconfig.json": '{"target":"ES2022"}' }),
    {},
    'a.ts record.json {"target":"ES2022"}',
  ],
  [
    "the Hub's cache",
    filesAt("blobs/1 snapshots/a1/old.jsonl snapshots/b2/train.jsonl snapshots/b2/test.jsonl", {
      "refs/main": "b2",
    }),
    {},
    "snapshots/b2/train.jsonl",
  ],
  [
    "a cache among others",
    filesAt("a.jsonl datasets--me--x/blobs/1 datasets--me--x/snapshots/a1/b.jsonl"),
    {},
    "a.jsonl datasets--me--x/snapshots/a1/b.jsonl",
  ],
];

describe.each([
  ["a folder", async (files: Files) => scratchFolder(files)],
  ["an archive", async (files: Files) => saved("a.tgz", gzipSync(await tarOf(files, "./top/")))],
])("%s", (_, store) => {
  test.for(CASES)("with %s", async ([, files, options, texts, warning]) => {
    const warnings = warning ? [expect.stringMatching(warning)] : [];
    expect(await read(await store(files), options)).toEqual({ texts, warnings });
  });

  test.for([
    [filesAt("data.jsonl test.jsonl", card()), 'no files of a split "train"'],
    [
      filesAt("data/train_sft-00000-of-00001.jsonl data/test_sft-00000-of-00001.jsonl"),
      "splits here",
    ],
    [filesAt("blobs/1 snapshots/a1/a.jsonl snapshots/b2/a.jsonl"), "snapshots here: a1, b2"],
  ])("stops where two readings are plausible: %#", async ([files, message]) => {
    await expect(read(await store(files))).rejects.toThrow(message);
  });
});

test("a zip has splits too, also in a folder, unless its own name tells one", async () => {
  const zip = fixture("three-splits.zip");
  expect((await read(saved("a.zip", zip))).texts).toBe("TRAIN");
  expect((await read(saved("a.zip", zip), { split: "validation" })).texts).toBe("VALID");
  expect((await read(scratchFolder({ "a.zip": zip }), { split: "test" })).texts).toBe("TEST");
  const folder = scratchFolder({ "train.zip": zip, "test.tar": await tarOf(filesAt("a.txt")) });
  expect((await read(folder, { split: "test" })).texts).toBe("a.txt");
});

test("a long tar that shows its splits late is refused, unless the flags ask for a listing", async () => {
  const files = filesAt("train.txt test.txt");
  const archive = saved("a.tar", await tarOf({ "0.txt": "x".repeat(2 ** 21), ...files }));
  await expect(read(archive)).rejects.toThrow('more than a "train" split');
  expect((await read(archive, { split: "test" })).texts).toBe("test.txt");
  expect((await read(archive, { split: "all" })).texts).toMatch(/^test.txt train.txt x/);
});

test.for([
  [filesAt("README.md a.py b/LICENSE b/c.py"), "README.md a.py b/LICENSE b/c.py"],
  [filesAt("README.md a.jsonl b.jsonl"), "a.jsonl b.jsonl"],
  [filesAt("a.txt", card()), "a.txt"],
  [filesAt("a.ts", { "tsconfig.json": '{"a":"b"}' }), 'a.ts {"a":"b"}'],
])("an archive that cannot be listed first gives its folder's text: %#", async ([files, texts]) => {
  expect(await read(scratchFolder(files))).toEqual({ texts, warnings: [] });
  const nested = await tarOf({ "inner.tar": await tarOf(files) });
  expect(await read(saved("a.tar", nested))).toEqual({ texts, warnings: [] });
  const long = await tarOf({ ".padding": "x".repeat(2 ** 21), ...files });
  expect(await read(saved("a.tar", long))).toEqual({ texts, warnings: [] });
});

test("a long tar that shows its card late warns of what its folder would leave out", async () => {
  const files = { ".padding": "x".repeat(2 ** 21), ...filesAt("a.jsonl load.py", card()) };
  const { warnings } = await read(saved("a.tar", await tarOf(files)));
  expect(warnings).toEqual([expect.stringMatching(/more than its data was read: .*load\.py$/)]);
});

test("files of the operating system are left out of a glob, whoever expands it", async () => {
  const folder = scratchFolder(filesAt("a.txt desktop.ini"));
  expect((await read(join(folder, "*"))).texts).toBe("a.txt");
  expect((await read([join(folder, "a.txt"), join(folder, "desktop.ini")])).texts).toBe("a.txt");
  expect((await read(join(folder, "desktop.ini"))).texts).toBe("desktop.ini");
});
