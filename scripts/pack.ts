// Builds the published packages afresh and writes their tarballs to tarballs/.
import { execSync } from "node:child_process";
import { readdirSync, rmSync } from "node:fs";
import { join, relative } from "node:path";
import { PUBLISHED, ROOT, TARBALLS } from "./published.ts";

// A bundle restored from turbo's cache lands beside whatever chunks an earlier one left.
for (const folder of [TARBALLS, ...PUBLISHED.map(({ folder }) => join(folder, "dist"))]) {
  rmSync(folder, { recursive: true, force: true });
}
execSync("npm run -s build", { cwd: ROOT, stdio: "inherit" });

// Unlike npm, pnpm pins the siblings, applies `publishConfig.exports` and adds the root's LICENSE.
const filters = PUBLISHED.map(({ manifest }) => `--filter ${manifest.name}`).join(" ");
execSync(`pnpm ${filters} pack --pack-destination "${TARBALLS}"`, { cwd: ROOT, encoding: "utf8" });
for (const name of readdirSync(TARBALLS)) console.log(relative(ROOT, join(TARBALLS, name)));
