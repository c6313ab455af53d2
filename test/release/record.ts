// Records what a release promises: `npx tsx test/release/record.ts BUILD NAME`, where BUILD is a
// bundled checkout of the release. It never replaces the fixtures of an earlier one.
import {
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { serveBucket } from "../../packages/checkpoint/test/serve-bucket.ts";
import { runCommands } from "./commands.ts";
import { CORPUS } from "./corpus.ts";
import { recipesFor } from "./recipe-parameters.ts";
import { casesOf, type Trained } from "./settings.ts";

const build = resolve(process.argv[2]);
const fixtures = join(import.meta.dirname, "fixtures", process.argv[3]);
const read = (path: string) => readFileSync(join(build, path), "utf8");
const write = (name: string, text: string) => writeFileSync(join(fixtures, name), text);
const writeJson = (name: string, value: object) =>
  write(name, `${JSON.stringify(value, null, 2)}\n`);
mkdirSync(fixtures);

const packages = readdirSync(join(build, "packages"));
write("libraries.txt", packages.map((name) => read(`packages/${name}/api.txt`)).join("\n"));
write("flags.txt", read("apps/cli/api.txt"));

const recipes = recipesFor(JSON.parse(read("packages/stream/recipe.schema.json")));
const lines = new Set(recipes.map((recipe) => `${JSON.stringify(recipe)}\n`));
write("recipes.jsonl", [...lines].join(""));

const scratch = mkdtempSync(join(tmpdir(), "pairmill-"));
writeJson("json-members.json", runCommands(build, scratch));
for (const name of ["a.counts", "a.counts.tsv", "parts", "out/tokenizer.json"]) {
  cpSync(join(scratch, name), join(fixtures, "stored", name), { recursive: true });
}

const { endpoint, close } = await serveBucket(CORPUS);
process.env = {
  AWS_ENDPOINT_URL: endpoint,
  AWS_ACCESS_KEY_ID: "test-key",
  AWS_SECRET_ACCESS_KEY: "test-secret",
  AWS_EC2_METADATA_DISABLED: "true",
};
const trained: Record<string, Trained> = {};
for (const [name, train] of Object.entries(await casesOf(build))) {
  trained[name] = await train(join(scratch, "checkpoints", name));
}
writeJson("settings.json", trained);
close();
rmSync(scratch, { recursive: true });
