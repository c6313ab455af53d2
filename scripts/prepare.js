// Builds dist/pairmill.js when npm installs this repository, from a git URL or in a clone.
// It is JavaScript, since under `npm install --global` no development tool is there yet.
import { execSync } from "node:child_process";
import { existsSync } from "node:fs";

/** The flags of the user's install, which npm passes down, and which do not apply to the build. */
const INSTALL_FLAGS = /^npm_config_(global|location|prefix|force|include|omit|production|save)/i;

// pnpm runs this after every install, the one below too.
const isPnpm = process.env.npm_config_user_agent?.startsWith("pnpm/");
// npm clones a git URL into its cache, runs this twice there, and keeps only dist/.
const isThrownAway = process.cwd().includes("_cacache");

if (!isPnpm && !(isThrownAway && existsSync("dist/pairmill.js"))) {
  const inherited = Object.entries(process.env).filter(([name]) => !INSTALL_FLAGS.test(name));
  const env = { JOBS: "max", ...Object.fromEntries(inherited), NODE_ENV: "development" };
  for (const command of [
    // The build does not need zstd-napi, which may take minutes to compile.
    isThrownAway ? "npm run -s setup -- --ignore-scripts" : "npm run -s setup",
    "turbo run kernel --output-logs=errors-only",
    "tsup",
  ]) {
    execSync(command, { env, stdio: "inherit" });
  }
}
