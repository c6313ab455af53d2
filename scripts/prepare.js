// Builds dist/pairmill.js when npm installs this repository, from a git URL or in a clone.
// It is JavaScript, since under `npm install --global` no development tool is there yet.
import { execSync } from "node:child_process";

/** The flags of the user's install, which npm passes down, and which do not apply to the build. */
const INSTALL_FLAGS = /^npm_config_(global|location|prefix|force|include|omit|production|save)/i;

// pnpm runs this after every install, the one below too.
if (!process.env.npm_config_user_agent?.startsWith("pnpm/")) {
  const inherited = Object.entries(process.env).filter(([name]) => !INSTALL_FLAGS.test(name));
  const env = { JOBS: "max", ...Object.fromEntries(inherited), NODE_ENV: "development" };
  // npm builds a git URL in its cache and keeps only dist/, so zstd-napi need not compile there.
  const isThrownAway = process.cwd().includes("_cacache");
  for (const command of [
    isThrownAway ? "npm run -s setup -- --ignore-scripts" : "npm run -s setup",
    "turbo run kernel --output-logs=errors-only",
    "tsup",
  ]) {
    execSync(command, { env, stdio: "inherit" });
  }
}
