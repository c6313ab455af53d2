import { expect, test } from "vitest";
import { documentsIn, expectWorking, LOCAL_COMMAND, withPrebuiltZstd, ZSTD } from "./command.ts";
import { emptyProject, rareWords, run, tarballsFor } from "./project.ts";

test("the command works from its tarballs", async () => {
  const project = emptyProject({ "rare.txt": rareWords() });
  const env = { ...(await withPrebuiltZstd(project)), npm_config_engine_strict: "true" };
  await run(project, ["npm", "install", ...tarballsFor("cli")], env);
  await expectWorking(project, LOCAL_COMMAND);
  expect(await documentsIn(project, LOCAL_COMMAND, ZSTD)).toBe(3);
});
