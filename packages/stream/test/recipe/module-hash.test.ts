import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, it } from "vitest";
import { hashModule } from "../../src/corpus/steps/user-module.ts";
import { scratchFolder } from "../scratch-folder.ts";

it("notices an edit to a file that a module requires without its extension", async () => {
  const folder = scratchFolder({ "clean.cjs": 'require("./rules");', "rules.js": "1" });
  const url = pathToFileURL(join(folder, "clean.cjs")).href;
  const before = await hashModule(url);
  writeFileSync(join(folder, "rules.js"), "2");
  expect(await hashModule(url)).not.toBe(before);
});
