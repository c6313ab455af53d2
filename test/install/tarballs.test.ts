import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "../../packages/stream/test/scratch-folder.ts";
import { PUBLISHED, ROOT, readManifest } from "../../scripts/published.ts";
import { run, tarballOf, tool } from "./project.ts";

describe.for(PUBLISHED.map(({ manifest }) => manifest))("the tarball of $name", (manifest) => {
  const tarball = tarballOf(manifest);

  test("passes publint and attw", async () => {
    expect(await run(ROOT, [tool("publint"), "run", tarball, "--strict"])).toContain("All good");
    const flags = ["--profile", "esm-only", "--no-definitely-typed", "--format", "json"];
    const { analysis } = JSON.parse(await run(ROOT, [tool("attw"), tarball, ...flags]));
    // attw also passes a package that has no types at all, as only the command may.
    expect(analysis.types).toEqual(manifest.name !== "@pairmill/cli" && { kind: "included" });
  });

  test("has the licence, pins its siblings and holds no unused chunk", async () => {
    const folder = scratchFolder();
    await run(folder, ["tar", "-xzf", tarball, "--strip-components=1"]);
    const read = (path: string) => readFileSync(join(folder, path), "utf8");
    expect(read("LICENSE")).toBe(readFileSync(join(ROOT, "LICENSE"), "utf8"));

    for (const [name, range] of Object.entries(readManifest(folder).dependencies ?? {})) {
      if (name.startsWith("@pairmill/")) expect(range).toBe(manifest.version);
    }

    const scripts = readdirSync(join(folder, "dist"), { recursive: true, encoding: "utf8" })
      .filter((path) => path.endsWith(".js"))
      .map((path) => `dist/${path}`);
    const text = ["package.json", ...scripts].map(read).join();
    expect(scripts.filter((path) => !text.includes(`/${basename(path)}"`))).toEqual([]);
  });
});
