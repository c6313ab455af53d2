// What the package.json files say twice, because npm has no way to say it once.
import { expect, test } from "vitest";
import { PUBLISHED, ROOT, readManifest, withSiblings } from "../scripts/published.ts";

const [cli, ...libraries] = withSiblings("@pairmill/cli");

test.for(["dependencies", "optionalDependencies"] as const)(
  "the root, which a git install gets, has the %s of the command and its libraries",
  (kind) => {
    const ranges = (manifest: typeof cli) =>
      Object.entries(manifest[kind] ?? {})
        .filter(([name]) => !name.startsWith("@pairmill/"))
        .map(([name, range]) => `${name}@${range}`);
    const needed = new Set([cli, ...libraries].flatMap(ranges));
    expect(ranges(readManifest(ROOT)).sort()).toEqual([...needed].sort());
  },
);

test("the command brings every optional peer of the libraries", () => {
  const peers = Object.assign({}, ...libraries.map((library) => library.peerDependencies));
  expect({ ...cli.dependencies, ...cli.optionalDependencies }).toMatchObject(peers);
});

test("the packed exports are the workspace's, without their sources", () => {
  for (const { exports = {}, publishConfig } of PUBLISHED.map(({ manifest }) => manifest)) {
    const built = Object.entries(exports)
      // The CLI compiles these into itself.
      .filter(([path]) => path !== "./options")
      .map(([path, target]) => [path, typeof target === "string" ? target : target.default]);
    expect(publishConfig?.exports ?? exports).toEqual(Object.fromEntries(built));
  }
});
