import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const ALL = ["{packages,apps}/*/test/**/*.test.ts", "test/{,release/}*.test.ts"];
// These build the site, drive a browser and run every command of the manual.
const DOCS = ["apps/site/test/pages.test.ts", "apps/*/test/browser/*.test.ts"];
// These run clusters of processes, kill them and limit them, which takes minutes.
const PROCESSES = [
  "apps/cli/test/{queue,ranks,remote,resume,tokenize-resume,machine-limits}.test.ts",
  "apps/cli/test/{estimate,like,run,sentencepiece,splits}.test.ts",
  "packages/checkpoint/test/passes.test.ts",
  "packages/stream/test/run/{memory-budget,passes,superwords}.test.ts",
];
// These hold our own algorithms to slow twins on many seeded cases. CI runs them on one Node only.
const TWINS = [
  "packages/core/test/{counting,learning,sentencepiece,superwords}.test.ts",
  "packages/stream/test/{read/text-twin,tokenize/layouts}.test.ts",
];

export default defineConfig({
  test: {
    projects: [
      {
        extends: true,
        test: { name: "product", include: ALL, exclude: [...DOCS, ...PROCESSES, ...TWINS] },
      },
      { extends: true, test: { name: "twins", include: TWINS } },
      { extends: true, test: { name: "processes", include: PROCESSES } },
      { extends: true, test: { name: "docs", include: DOCS } },
    ],
    setupFiles: ["scripts/seed-tests.ts"],
    // These are not addresses, so a test that names no server of its own fails before it connects.
    env: {
      HF_ENDPOINT: "none",
      HF_TOKEN: "",
      AWS_ENDPOINT_URL: "none",
      AWS_EC2_METADATA_DISABLED: "true",
    },
    // Tests of leases, retries and deadlines mostly wait, which would leave cores idle.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Bundles run as Node runs them, so that their worker files resolve.
    server: { deps: { external: [/\/(packages|apps)\/[^/]+\/dist\//] } },
  },
});
